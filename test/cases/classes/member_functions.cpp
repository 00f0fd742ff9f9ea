// Overloads on const and value category, mutable members, statics, friends and nested classes.
// flat
#include <inlay/inlay.hpp>

class Account {
 public:
  struct Entry {
    int amount;
  };
  static Account open(int amount) { return Account(amount); }
  int kind() & { return 1; }
  int kind() const& { return 2; }
  int kind() && { return 3; }
  int balance() const {
    ++reads_;
    return balance_;
  }
  Account& post(Entry entry);
  Account posted(Entry entry) const { return Account(*this).post(entry); }
  friend int reads(const Account& account) { return account.reads_; }

 private:
  explicit Account(int balance) : balance_(balance) {}
  int balance_;
  mutable int reads_ = 0;
};

Account& Account::post(Entry entry) {
  balance_ += entry.amount;
  return *this;
}

INLAY_ENTRY_POINT void probe(long long* out) {
  Account a = Account::open(10);
  const Account b = a.post({5}).posted({100});
  out[0] = a.kind() * 100 + b.kind() * 10 + Account::open(0).kind();
  out[1] = a.balance() + b.balance();
  b.balance();
  out[2] = reads(a) * 10 + reads(b);
}
