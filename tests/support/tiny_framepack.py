"""FramePack's real parts, tiny and random, saved in the layout of the published weights."""

import torch
from diffusers import (
    AutoencoderKLHunyuanVideo,
    FlowMatchEulerDiscreteScheduler,
    HunyuanVideoFramepackTransformer3DModel,
    HunyuanVideoPipeline,
)
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    CLIPTextConfig,
    CLIPTextModel,
    LlamaConfig,
    LlamaModel,
    PreTrainedTokenizerFast,
    SiglipImageProcessorPil,
    SiglipVisionConfig,
    SiglipVisionModel,
)

SMALL = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2, "num_hidden_layers": 2}


def save_tiny_framepack(directory):
    torch.manual_seed(0)
    weights = {name: str(directory / name) for name in ("transformer", "base", "image_encoder")}
    transformer = HunyuanVideoFramepackTransformer3DModel(
        in_channels=4,
        out_channels=4,
        num_attention_heads=2,
        attention_head_dim=10,
        num_layers=1,
        num_single_layers=1,
        num_refiner_layers=1,
        text_embed_dim=8,
        pooled_projection_dim=8,
        rope_axes_dim=(2, 4, 4),
        has_image_proj=True,
        image_proj_dim=8,
        has_clean_x_embedder=True,
    )
    for values in transformer.parameters():
        values.data *= 3  # or the anchors would change the pictures by less than a grey level
    transformer.save_pretrained(weights["transformer"])

    words = Tokenizer(models.WordLevel({"?": 0, "_": 1, "hands": 2}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, pad_token="_")
    text = SMALL | {"vocab_size": 3, "bos_token_id": 0, "eos_token_id": 2, "pad_token_id": 1}
    HunyuanVideoPipeline(
        transformer=None,
        vae=AutoencoderKLHunyuanVideo(
            latent_channels=4, block_out_channels=(4, 4, 4, 4), layers_per_block=1, norm_num_groups=2
        ),
        scheduler=FlowMatchEulerDiscreteScheduler(shift=7.0),
        text_encoder=LlamaModel(LlamaConfig(**text)),
        text_encoder_2=CLIPTextModel(CLIPTextConfig(**text)),
        tokenizer=tokenizer,
        tokenizer_2=tokenizer,
    ).save_pretrained(weights["base"])

    vision = SiglipVisionModel(SiglipVisionConfig(**SMALL, image_size=16, patch_size=8))
    vision.save_pretrained(directory / "image_encoder/image_encoder")
    processor = SiglipImageProcessorPil(size={"height": 16, "width": 16})
    processor.save_pretrained(directory / "image_encoder/feature_extractor")
    return weights
