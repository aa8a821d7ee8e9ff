# Untested: this image has never been built. See docs/deploying.md.
FROM python:3.15-slim

# A package index to take torch from. pip's own has the CUDA build, which is several GB larger than the CPU one.
ARG TORCH_INDEX=
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# The pins are complete, apart from the CUDA libraries, which the last step adds if this torch needs them.
COPY requirements/base.txt /source/pins.txt
RUN pip install --no-deps ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} --constraint /source/pins.txt torch \
 && pip install --no-deps --requirement /source/pins.txt \
 && pip install --no-warn-conflicts --constraint /source/pins.txt torch

COPY . /source
RUN pip install --no-deps /source \
 && useradd --uid 10001 --create-home sanketvaani \
 && install --directory --owner sanketvaani --group sanketvaani /data /cache

USER 10001
WORKDIR /home/sanketvaani
ENV SANKETVAANI_DATA=/data SANKETVAANI_CACHE=/cache HF_HOME=/cache/huggingface
VOLUME /data /cache
EXPOSE 8000
ENTRYPOINT ["sanketvaani"]
CMD ["run", "--host", "0.0.0.0"]
