"""Files of pretrained models. Only ingestion downloads them; a question never waits for one."""

from codeloupe.errors import CodeloupeError, raise_if_out_of_files


class ModelFileError(CodeloupeError):
    """A pretrained model is not available."""


def model_file(model: str, name: str, download: bool, without_it: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(model, name), str):
        return cached
    try:
        return str(hf_hub_download(model, name, local_files_only=not download))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise_if_out_of_files(error)
        raise ModelFileError(
            f"The model {model} is not downloaded, so {without_it}. "
            "Update the source when huggingface.co can be reached."
        ) from error
