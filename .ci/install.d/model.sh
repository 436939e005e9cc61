# llama.cpp and a very small instruction model, for the test of the model client. Without the model that test skips.
[ -x "$tools/llama/bin/llama-server" ] || micromamba create -y -q -p "$tools/llama" -c conda-forge 'llama.cpp=*=cpu*'
PATH="$PATH:$tools/llama/bin"
weights="$tools/SmolLM2-135M-Instruct.gguf"
if [ -f "$weights" ] || { pip install -q gguf huggingface_hub safetensors ml_dtypes &&
  python3 bench/model/to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct "$weights.part" && mv "$weights.part" "$weights"; }; then
  export INQUEST_TEST_GGUF="$weights"
fi
