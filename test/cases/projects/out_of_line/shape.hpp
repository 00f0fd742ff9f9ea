#pragma once

struct Shape {
  virtual ~Shape() = default;
  virtual int area(int size) const = 0;
};

struct Square : Shape {
  int area(int size) const override;
};

struct Triangle : Shape {
  int area(int size) const override;
};

class Tally {
 public:
  explicit Tally(long long& result);
  ~Tally();
  void add(int n, int times = 2);

 private:
  long long& result_;
  int sum_ = 0;
};
