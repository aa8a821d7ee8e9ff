"""Build the model bundle that MediaPipe's landmarkers load.

Current wheels have no models, so they are extracted from an older wheel, whose code is never installed or
run.
"""

from pathlib import Path
from typing import Any
from zipfile import ZipFile

import flatbuffers
import numpy as np

WHEEL = "mediapipe==0.10.14 --hash=sha256:9b1e72d754cd9e1b4b88d80ec9ead2f1cbe8424b7f883d3bda53341b982a9f8b"
WHEEL_PLATFORM_OPTIONS = ["--no-deps", "--python-version=3.12", "--platform=manylinux2014_x86_64"]

# Each model's name in the bundle, and its path in the wheel.
_MODELS = {
    "pose_detector": "pose_detection/pose_detection",
    "pose_landmarks_detector": "pose_landmark/pose_landmark_full",
    "hand_roi_refinement": "holistic_landmark/hand_recrop",
    "hand_landmarks_detector": "hand_landmark/hand_landmark_full",
    "face_detector": "face_detection/face_detection_short_range",
    "face_landmarks_detector": "face_landmark/face_landmark",
}
_METADATA = b"TFLITE_METADATA"


def write_bundle(wheel: Path, bundle: Path) -> None:
    """Extract the models from `wheel`, adapt them to the landmarkers, and write the zip file `bundle`."""
    with ZipFile(wheel) as source, ZipFile(bundle, "w") as target:
        for name, wheel_path in _MODELS.items():
            model = source.read(f"mediapipe/modules/{wheel_path}.tflite")
            model = _add_iris_landmarks(model) if name == "face_landmarks_detector" else model
            target.writestr(
                f"{name}.tflite", model if _METADATA in model else _add_normalization_metadata(model)
            )
        target.writestr("face_blendshapes.tflite", _build_zero_blendshape_model())


def _add_iris_landmarks(data: bytes) -> bytes:
    """Return the face model with its output extended from 468 to 478 landmarks.

    The landmarker expects 478, and misreads fewer. An eye corner substitutes for each iris.
    """
    from mediapipe.tasks.metadata import schema_py_generated as schema

    model = schema.ModelT.InitFromPackedBuf(data)
    (graph,), gather = model.subgraphs, schema.BuiltinOperator.GATHER
    indices = np.arange(468 * 3, dtype="<i4").reshape(-1, 3)[[*range(468), *[33] * 5, *[263] * 5]].ravel()
    indices_tensor, output_tensor = len(graph.tensors), len(graph.tensors) + 1
    graph.tensors += [
        _build_table(
            schema.TensorT, shape=[len(indices)], type=schema.TensorType.INT32, buffer=len(model.buffers)
        ),
        _build_table(schema.TensorT, shape=[1, 1, 1, len(indices)]),
    ]
    model.buffers.append(_build_table(schema.BufferT, data=list(indices.tobytes())))
    operator = _build_table(
        schema.OperatorT,
        opcodeIndex=len(model.operatorCodes),
        inputs=[graph.outputs[0], indices_tensor],
        outputs=[output_tensor],
        builtinOptionsType=schema.BuiltinOptions.GatherOptions,
        builtinOptions=_build_table(schema.GatherOptionsT, axis=3),
    )
    model.operatorCodes.append(
        _build_table(schema.OperatorCodeT, builtinCode=gather, deprecatedBuiltinCode=gather)
    )
    graph.operators.append(operator)
    graph.outputs = [output_tensor, *graph.outputs[1:]]
    return _serialize_table(model, b"TFL3")


def _build_zero_blendshape_model() -> bytes:
    """Return a blendshape model that outputs zeros. The holistic landmarker requires one; it is unused."""
    from mediapipe.tasks.metadata import schema_py_generated as schema

    shapes = [([1, 146, 2], 0), ([52], 1), ([52], 0)]  # with their buffers: the input, a constant, the output
    graph = _build_table(
        schema.SubGraphT,
        tensors=[_build_table(schema.TensorT, shape=shape, buffer=buffer) for shape, buffer in shapes],
        inputs=[0],
        outputs=[2],
        operators=[_build_table(schema.OperatorT, inputs=[1], outputs=[2])],
    )
    relu = schema.BuiltinOperator.RELU
    model = _build_table(
        schema.ModelT,
        version=3,
        operatorCodes=[_build_table(schema.OperatorCodeT, builtinCode=relu, deprecatedBuiltinCode=relu)],
        subgraphs=[graph],
        buffers=[schema.BufferT(), _build_table(schema.BufferT, data=[0] * 52 * 4)],
    )
    return _serialize_table(model, b"TFL3")


def _add_normalization_metadata(data: bytes) -> bytes:
    """Return the model with the input normalization metadata (0 to 1) that a landmarker requires."""
    from mediapipe.tasks.metadata import metadata_schema_py_generated as notes
    from mediapipe.tasks.metadata import schema_py_generated as schema

    model = schema.ModelT.InitFromPackedBuf(data)
    scaling = _build_table(
        notes.ProcessUnitT,
        optionsType=notes.ProcessUnitOptions.NormalizationOptions,
        options=_build_table(notes.NormalizationOptionsT, mean=[0.0], std=[255.0]),
    )
    graph = _build_table(
        notes.SubGraphMetadataT,
        inputTensorMetadata=[_build_table(notes.TensorMetadataT, processUnits=[scaling])],
        outputTensorMetadata=[notes.TensorMetadataT() for _ in model.subgraphs[0].outputs],
    )
    metadata = _serialize_table(_build_table(notes.ModelMetadataT, subgraphMetadata=[graph]), b"M001")
    model.metadata = [_build_table(schema.MetadataT, name=_METADATA, buffer=len(model.buffers))]
    model.buffers.append(_build_table(schema.BufferT, data=list(metadata)))
    return _serialize_table(model, b"TFL3")


def _build_table(table_class: type, **fields: Any) -> Any:
    """Return a FlatBuffers object of `table_class` with `fields` set."""
    table = table_class()
    vars(table).update(fields)
    return table


def _serialize_table(table: Any, identifier: bytes) -> bytes:
    """Return `table` as FlatBuffers bytes with the file identifier `identifier`."""
    builder = flatbuffers.Builder()
    builder.Finish(table.Pack(builder), identifier)
    return bytes(builder.Output())
