// Compiled twice, for two widths of a gang. PEER is the end of each function's name.
#define JOINED(name, peer) name##_##peer
#define EXPANDED(name, peer) JOINED(name, peer)
#define NAMED(name) EXPANDED(name, PEER)

typedef unsigned int32 u32;
typedef unsigned int64 u64;

// Strings and samples have the layout of a std::span.
struct Letters { const uniform unsigned int8* data; u64 size; };
struct Pair { Letters pattern, text; };

export void NAMED(distances)(const uniform Pair pairs[], uniform int count, uniform u32 distances[]) {
  foreach (i = 0 ... count) {
    const Pair pair = pairs[i];
    const int rows = pair.pattern.size, columns = pair.text.size;
    u64 planes[3] = {0, 0, 0};
    for (uniform int row = 0; any(row < rows); ++row) {
      if (row < rows) {
        const u64 letter = pair.pattern.data[row];
        for (uniform int bit = 0; bit < 3; ++bit) planes[bit] |= (letter >> (bit + 1) & 1) << row;
      }
    }
    u64 up = ~(u64)0, down = 0;
    for (int column = 0; column < columns; ++column) {
      const u64 letter = pair.text.data[column];
      u64 differs = 0;
      for (uniform int bit = 0; bit < 3; ++bit) differs |= planes[bit] ^ -(letter >> (bit + 1) & 1);
      const u64 reached = ~differs | down;
      const u64 same = (((reached & up) + up) ^ up) | reached;
      const u64 gains = (down | ~(same | up)) << 1 | 1;
      up = (up & same) << 1 | ~(same | gains);
      down = gains & same;
    }
    const u64 used = rows == 64 ? ~(u64)0 : ((u64)1 << rows) - 1;
    distances[i] = columns + popcnt((int64)(up & used)) - popcnt((int64)(down & used));
  }
}

struct Sample { const uniform float* data; u64 size; };
struct TreeNode { float threshold; u32 feature, child; int vote; };

export void NAMED(votes)(const uniform Sample samples[], uniform int count, uniform int votes[],
                         const uniform TreeNode nodes[], uniform u32 trees) {
  const uniform float* uniform features = samples[0].data;  // 32-bit offsets make gathers faster
  foreach (i = 0 ... count) {
    const int first = samples[i].data - features;
    int sum = 0;
    for (uniform u32 tree = 0; tree < trees; ++tree) {
      int node = tree;
      for (int child = nodes[tree].child; child != 0; child = nodes[node].child) {
        node = child + (features[first + (int)nodes[node].feature] > nodes[node].threshold ? 1 : 0);
      }
      sum += nodes[node].vote;
    }
    votes[i] = sum;
  }
}

struct Fate { float depth; u32 steps; };

export void NAMED(fates)(const uniform u64 seeds[], uniform int count, uniform Fate fates[],
                         uniform float thickness) {
  foreach (i = 0 ... count) {
    const u64 seed = seeds[i];
    float depth = 0;
    u32 steps = 0;
    for (; depth >= 0 && depth <= thickness; ++steps) {
      u32 key = seed, left = steps, right = seed >> 32;
      for (uniform int round = 0; round < 10; ++round) {
        const u64 product = (u64)left * 0xD256D193ull;
        left = (u32)(product >> 32) ^ key ^ right;
        right = product;
        key += 0x9E3779B9u;
      }
      const float length = (int)(left >> 8 | 1) * 0x1p-24, angle = (int)(right >> 8 | 1) * 0x1p-24;
      depth -= log(length) * cos(angle * PI);
    }
    fates[i].depth = depth;
    fates[i].steps = steps;
  }
}

struct Ray { float origin[3], direction[3]; };
struct Box { float low[3]; u32 child; float high[3]; u32 axis; };
struct Hit { float distance; u32 leaf; };

export void NAMED(hits)(const uniform Ray rays[], uniform int count, uniform Hit hits[],
                        const uniform Box nodes[]) {
  foreach (i = 0 ... count) {
    Ray ray;
    float inverse[3];
    for (uniform int axis = 0; axis < 3; ++axis) {
      ray.origin[axis] = rays[i].origin[axis];
      ray.direction[axis] = rays[i].direction[axis];
      inverse[axis] = 1 / ray.direction[axis];
    }
    Hit hit = {floatbits(0x7F800000), 0};
    int stack[32];
    for (int place = 0, depth = 0; depth >= 0;) {
      Box node;
      node.child = nodes[place].child;
      float near = 0, far = hit.distance;
      for (uniform int axis = 0; axis < 3; ++axis) {
        node.low[axis] = nodes[place].low[axis];
        node.high[axis] = nodes[place].high[axis];
        const float a = (node.low[axis] - ray.origin[axis]) * inverse[axis];
        const float b = (node.high[axis] - ray.origin[axis]) * inverse[axis];
        near = max(near, min(a, b));
        far = min(far, max(a, b));
      }
      if (near <= far && node.child != 0) {
        node.axis = nodes[place].axis;
        const float way = node.axis == 0 ? ray.direction[0] : node.axis == 1 ? ray.direction[1] : ray.direction[2];
        const int backward = way < 0 ? 1 : 0;
        stack[depth] = node.child + 1 - backward;
        depth += 1;
        place = node.child + backward;
      } else {
        if (near <= far) {
          float along = 0, square = 0;
          for (uniform int axis = 0; axis < 3; ++axis) {
            const float centre = (node.low[axis] + node.high[axis]) * 0.5 - ray.origin[axis];
            along += centre * ray.direction[axis];
            square += centre * centre;
          }
          const float radius = (node.high[0] - node.low[0]) * 0.5;
          const float entry = along - sqrt(radius * radius - square + along * along);
          if (entry > 0 && entry < hit.distance) {
            hit.distance = entry;
            hit.leaf = place;
          }
        }
        depth -= 1;
        if (depth >= 0) place = stack[depth];
      }
    }
    hits[i].distance = hit.distance;
    hits[i].leaf = hit.leaf;
  }
}

struct Oscillator { double damping, x, v; };
struct Solution { double x, v; u32 steps; };

static inline double force(double damping, double x, double v) { return damping * (1 - x * x) * v - x; }

export void NAMED(solutions)(const uniform Oscillator oscillators[], uniform int count,
                             uniform Solution solutions[], uniform double end_time,
                             uniform double tolerance) {
  foreach (i = 0 ... count) {
    const double damping = oscillators[i].damping;
    double x = oscillators[i].x, v = oscillators[i].v;
    double a = force(damping, x, v), left = end_time;
    u32 steps = 0;
    for (double h = 0.01d0; left > 0; ++steps) {
      h = min(h, left);
      const double v2 = v + a * h * 0.5d0;
      const double a2 = force(damping, x + v * h * 0.5d0, v2);
      const double v3 = v + a2 * h * 0.75d0;
      const double a3 = force(damping, x + v2 * h * 0.75d0, v3);
      const double x4 = x + (v * (2.d0 / 9) + v2 * (1.d0 / 3) + v3 * (4.d0 / 9)) * h;
      const double v4 = v + (a * (2.d0 / 9) + a2 * (1.d0 / 3) + a3 * (4.d0 / 9)) * h;
      const double a4 = force(damping, x4, v4);
      const double dx = (v * (-5.d0 / 72) + v2 * (1.d0 / 12) + v3 * (1.d0 / 9) - v4 * 0.125d0) * h;
      const double dv = (a * (-5.d0 / 72) + a2 * (1.d0 / 12) + a3 * (1.d0 / 9) - a4 * 0.125d0) * h;
      const double excess = (dx * dx + dv * dv) * (1 / (tolerance * tolerance));
      if (excess <= 1) {
        x = x4;
        v = v4;
        a = a4;
        left -= h;
      }
      h *= 0.9 * pow(clamp((float)excess, 1e-4, 1e4), -1.0 / 6);
    }
    solutions[i].x = x;
    solutions[i].v = v;
    solutions[i].steps = steps;
  }
}
