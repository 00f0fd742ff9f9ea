// Old C: macros, goto, unions, static tables, Duff's device and wrapping hash noise.
// flags: -fwrapv
#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <inlay/inlay.hpp>
#define COUNT(a) (sizeof(a) / sizeof *(a))
#define SWAP(T, a, b) \
  do {                \
    T tmp_ = a;       \
    a = b;            \
    b = tmp_;         \
  } while (0)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CONTAINER(p, T, m) ((T*)((char*)(p) - offsetof(T, m)))

typedef union {
  float f;
  uint32_t u;
  struct {
    unsigned man : 23, exp : 8, sign : 1;
  } p;
  unsigned char b[4];
} bits_t;
typedef struct link {
  struct link *next, *prev;
} link_t;
typedef struct {
  int id;
  link_t node;
  char name[6];
} task_t;
enum op { PUSH, ADD, MUL, JNZ, DUP, DEC, HALT = -1 };

static int add(int a, int b) { return a + b; }

static int mul(int a, int b) { return a * b; }

static struct {
  const char* name;
  int (*fn)(int, int);
} ops[] = {{"add", add}, {"mul", &mul}, {NULL, NULL}};

static const signed char code[] = {PUSH, 7, DUP, MUL, PUSH, -3, ADD, HALT};

static const char* const words[] = {"a\tb\\",
                                    "\xff\x01"
                                    "f",
                                    "??/", ""};

static short grad[][2] = {{1, 1}, {-1}, 0, -1};

static float noise(int x, int y) {
  int n = x + y * 57;
  n = (n << 13) ^ n;
  return 1.0f - ((n * (n * n * 15731 + 789221) + 1376312589) & 0x7fffffff) / 1073741824.0f;
}

static void duff(short* to, const short* from, int count) {
  int n = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { *to++ = *from++;
        case 3: *to++ = *from++;
        case 2: *to++ = *from++;
        case 1: *to++ = *from++;
      } while (--n > 0);
  }
}

static int parse(const char* s, int* value) {
  int sign;
  sign = 1;
  *value = 0;
  if (*s == '-') sign = -1, s++;
again:
  if (!*s) goto done;
  if (*s < '0' || *s > '9') goto fail;
  *value = *value * 10 + *s++ - '0';
  goto again;
fail:
  return -1;
done:
  *value *= sign;
  return 0;
}

static int run(void) {
  int st[8], *sp = st;
  const signed char* pc = code;
  for (;;) switch ((enum op) * pc++) {
      case PUSH: *sp++ = *pc++; continue;
      case DUP:
        *sp = sp[-1];
        sp++;
        break;
      case ADD:
      case MUL:
        --sp;
        sp[-1] = (*ops[pc[-1] - ADD].fn)(sp[-1], *sp);
        break;
      default: return *--sp;
    }
}

INLAY_ENTRY_POINT void probe(long long* out) {
  bits_t v;
  int i, j, e;
  double ip;
  short a[7] = {1, 2, 3, 4, 5, 6, 7}, b[7];
  task_t t[2] = {{1, {0, 0}, "one"}, {2, {0, 0}, "two"}};
  v.f = -6.5f;
  v.p.exp += 2;
  out[0] = v.u;
  out[1] = v.b[3] + v.p.man;
  for (i = 0, j = 6; i < j; i++, j--) SWAP(short, a[i], a[j]);
  memset(b, 0, sizeof b);
  duff(b, a, COUNT(a));
  out[2] = b[6] + 2 [b];
  out[3] = parse("-99999999999", &i) + i;
  out[4] = parse("12x", &j) ? j : 0;
  out[5] = run();
  t[0].node.next = &t[1].node;
  out[6] = CONTAINER(t[0].node.next, task_t, node)->id;
  for (i = 0; ops[i].name; i++)
    if (!strcmp(ops[i].name, "mul")) out[7] = i;
  for (i = 0; i < (int)COUNT(words); i++) out[8] = out[8] * 1000 + strlen(words[i]) + words[i][0];
  out[9] = noise(1234, 98765) * 1e6;
  i = 3;
  out[10] = MAX(i++, 2);
  out[11] = i + grad[2][1];
  out[12] = frexp(48., &e) * 100;
  out[13] = e + modf(2.75, &ip) * 8;
  out[14] = ip + ldiv(-17, 5).rem + labs(-4);
  out[15] = isnan(NAN) + 2 * !!isinf(HUGE_VAL) + 4 * !!signbit(-0.) + 8 * fpclassify(1e-310);
  out[16] = remquo(29., 3., &e) * 10;
  out[17] = (e & 7) + lrint(2.5) + ilogb(1024.f) + fdim(3, 1) + nextafterf(1, 2) * 1e7;
  i = INT32_MIN;
  out[18] = -i;
  out[19] = i - 1;
  i /= 2;
  i *= 6;
  out[20] = i;
  unsigned short us = 65535;
  out[21] = us * us;
  out[22] = pow(2, 10) + sqrt(2) * 1e12;
  out[23] = abs(-2.5) * 10;
  out[24] = (long long)(sqrt(2.f) * 1e15);
}
