// Heat spreads through a cube, by a 13-point stencil. The macros change the order in which the cells
// are visited, and so the speed, but never the result. tune.sh finds their best values.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#ifndef TILE_X
#define TILE_X 16
#endif
#ifndef TILE_Y
#define TILE_Y 16
#endif
#ifndef UNROLL
#define UNROLL 1
#endif

#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

enum { kWidth = 512, kHeight = 128, kDepth = 8, kHalo = 2, kSweeps = 16 };
typedef float Grid[kDepth + 2 * kHalo][kHeight + 2 * kHalo][kWidth + 2 * kHalo];
_Static_assert(kWidth % TILE_X == 0 && kHeight % TILE_Y == 0, "the tiles must fill the grid");

static float ring(Grid in, int z, int y, int x, int radius) {
  return in[z][y][x - radius] + in[z][y][x + radius] + in[z][y - radius][x] + in[z][y + radius][x] +
         in[z - radius][y][x] + in[z + radius][y][x];
}

// A tile is swept through all depths, so that its five planes stay in the cache.
static void sweep_tile(Grid in, Grid out, int top, int left) {
  for (int z = kHalo; z < kHalo + kDepth; ++z) {
    for (int y = top; y < top + TILE_Y; ++y) {
#pragma GCC ivdep
      UNROLLED(UNROLL)
      for (int i = 0; i < TILE_X; ++i) {
        const int x = left + i;
        out[z][y][x] =
            0.4F * in[z][y][x] + 0.08F * ring(in, z, y, x, 1) + 0.02F * ring(in, z, y, x, 2);
      }
    }
  }
}

static void sweep(Grid in, Grid out) {
  for (int top = kHalo; top < kHalo + kHeight; top += TILE_Y) {
    for (int left = kHalo; left < kHalo + kWidth; left += TILE_X) sweep_tile(in, out, top, left);
  }
}

static double cpu_milliseconds(void) { return 1e3 * (double)clock() / CLOCKS_PER_SEC; }

int main(void) {
  static Grid grids[2];
  enum { kCells = sizeof(Grid) / sizeof(float) };
  float* const cells = (float*)grids[0];
  for (int i = 0; i < kCells; ++i) cells[i] = (float)(1 + i % 97);
  memcpy(grids[1], grids[0], sizeof(Grid));

  const double start = cpu_milliseconds();
  for (int i = 0; i < kSweeps; ++i) sweep(grids[i % 2], grids[1 - i % 2]);
  printf("sweeps %.3f ms\n", cpu_milliseconds() - start);

  uint32_t checksum = 0;
  for (int i = 0; i < kCells; ++i) {
    uint32_t bits = 0;
    memcpy(&bits, &cells[i], sizeof bits);
    checksum += bits * (2 * (uint32_t)i + 1);
  }
  printf("checksum %" PRIu32 "\n", checksum);
}
