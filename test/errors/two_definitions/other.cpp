// error: 'Point' has two different definitions
struct Point {
  int y, x;
};

int sum(const Point& point) { return point.x + point.y; }
