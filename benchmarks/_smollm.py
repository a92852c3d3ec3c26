"""SmolLM2-1.7B-Instruct under llama.cpp. `python -m benchmarks._smollm` installs it."""

import json
from contextlib import contextmanager
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

from netgent.lab.installs import CondaPackages, Install, run_tool
from netgent.lab.processes import free_port, service

NAME = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
LLAMA_CPP = CondaPackages(("llama.cpp * cpu*",))


def weights_file(name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(NAME, name))


def tensors(path):
    """The bfloat16 arrays of a safetensors file, as float32."""
    import numpy as np

    data = np.memmap(path, mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    for name, entry in json.loads(bytes(data[8:start])).items():
        if name != "__metadata__":
            first, last = entry["data_offsets"]
            halves = data[start + first : start + last].view("<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


class Quantised(Install):
    """The hub's own weights, rewritten in llama.cpp's format."""

    def build(self, folder):
        import gguf

        config = json.loads(weights_file("config.json").read_bytes())
        tokenizer = json.loads(weights_file("tokenizer.json").read_bytes())
        weights_file("tokenizer_config.json")
        (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
        heads, layers = config["num_attention_heads"], config["num_hidden_layers"]
        out = gguf.GGUFWriter(folder / "full.gguf", "llama", use_temp_file=True)
        out.add_context_length(config["max_position_embeddings"])
        out.add_embedding_length(config["hidden_size"])
        out.add_feed_forward_length(config["intermediate_size"])
        out.add_block_count(layers)
        out.add_head_count(heads)
        out.add_head_count_kv(config["num_key_value_heads"])
        out.add_layer_norm_rms_eps(config["rms_norm_eps"])
        out.add_rope_freq_base(config["rope_theta"])
        vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
        special = {token["content"] for token in tokenizer["added_tokens"]}
        out.add_tokenizer_model("gpt2")
        out.add_tokenizer_pre("smollm")
        out.add_token_list(vocabulary)
        out.add_token_types([3 if token in special else 1 for token in vocabulary])
        gguf.SpecialVocab(weights_file("config.json").parent, load_merges=True).add_to_gguf(out)
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
        for name, array in tensors(weights_file("model.safetensors")):
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                # llama.cpp rotates neighbouring rows, where the hub's code rotates halves.
                array = (
                    array.reshape(heads, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
                )
            kind = "<f2" if array.ndim == 2 else "<f4"
            out.add_tensor(names.get_name(name, (".weight",)), array.astype(kind))
        out.write_header_to_file()
        out.write_kv_data_to_file()
        out.write_tensors_to_file()
        out.close()
        quantise = LLAMA_CPP.folder() / "bin/llama-quantize"
        run_tool(quantise, folder / "full.gguf", folder / "model.gguf", "Q8_0")
        (folder / "full.gguf").unlink()


MODEL = Quantised((NAME,))


@contextmanager
def small_model(folder):
    port = free_port()
    command = [
        str(LLAMA_CPP.folder() / "bin/llama-server"),
        "-m",
        str(MODEL.folder() / "model.gguf"),
    ]
    command += ["--host", "127.0.0.1", "--port", str(port), "--temp", "0", "-c", "4096", "-np", "1"]

    def ready():
        try:
            return urlopen(f"http://127.0.0.1:{port}/health").status == 200
        except URLError:
            return False

    with service("llama.cpp", command, folder) as running:
        running.wait_until(ready)
        yield f"http://127.0.0.1:{port}/v1"


if __name__ == "__main__":
    MODEL.folder()
