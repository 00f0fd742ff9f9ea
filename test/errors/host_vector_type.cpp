// The host's vector types are refused.
#include <inlay/inlay.hpp>

using Lanes = float __attribute__((vector_size(16)));

// error: is a vector type of the host's processor
INLAY_ENTRY_POINT void probe(float x) { [[maybe_unused]] Lanes lanes = {x, x, x, x}; }
