//: inlay_printf
// CUDA's printf lacks some formats, and drops output when its buffer is full. So inlay's runtime gives the
// kernel a buffer, for each format with its values after their conversions, and prints that itself.
struct inlay_output {
  unsigned long long used, size, kept;  // of the bytes that follow
};
__constant__ inlay_output* inlay_printed;

// Returns the number of bytes, which it only counts if `out` is null.
__device__ __noinline__ size_t inlay_encode(char* out, const char* format, const long long* values) {
  size_t size = 0;
  const auto put = [&](const void* bytes, size_t count) {
    if (out != nullptr) memcpy(out + size, bytes, count);
    size += count;
  };
  bool isOpen = false;
  for (int precision = -1; put(format, 1), *format != '\0'; ++format) {
    const char c = *format;
    if (!isOpen || c == '%') {
      isOpen = !isOpen && c == '%';
      precision = -1;
    } else if (c == '.' || (precision >= 0 && c >= '0' && c <= '9')) {
      precision = c == '.' ? 0 : precision * 10 + (c - '0');
    } else if (c == 's') {
      const char* text = *values++ != 0 ? reinterpret_cast<const char*>(values[-1]) : "(null)";
      for (; precision-- != 0 && *text != '\0'; ++text) put(text, 1);
      put("", 1);
      isOpen = false;
    } else if (c == '*' ||
               (c >= 'A' && c != 'h' && c != 'l' && c != 'L' && c != 'j' && c != 'z' && c != 't')) {
      if (format[-1] == '.') precision = int(*values);
      put(values++, 8);
      isOpen = c == '*';
    }
  }
  return size;
}

// With the promotion that an argument of `...` gets.
template <class T>
__device__ inline long long inlay_to_word(T value) {
  long long word = 0;
  if constexpr (sizeof(T) < sizeof(int))
    word = int(value);
  else
    memcpy(&word, &value, sizeof(T));
  return word;
}

template <class... Values>
__device__ inline int inlay_printf(const char* format, Values... values) {
  if (inlay_printed == nullptr) return printf(format, values..., 0);
  const long long words[] = {inlay_to_word(values)..., 0};
  const unsigned long long size = inlay_encode(nullptr, format, words);
  const unsigned long long start = atomicAdd(&inlay_printed->used, size);
  if (start + size <= inlay_printed->size)
    inlay_encode(reinterpret_cast<char*>(inlay_printed + 1) + start, format, words);
  else if (start <= inlay_printed->size)
    inlay_printed->kept = start;
  return 0;
}
