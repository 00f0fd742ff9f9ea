// inlay_nvrtc_check must refuse this for its warning.
extern "C" __global__ void warns() { int unused; }
