// Liu, "The role of elimination trees in sparse factorization", 1990.
#include "paths/elimination/structure.hpp"

namespace pivotry::paths::elimination {
namespace {

bool continues_supernode(const Order& order, Vertex step) {
  return step > 0 && order.parents[step - 1] == step &&
         order.degrees[step - 1] == order.degrees[step] + 1;
}

}  // namespace

Structure::Structure(const Order& order) : members(order.first_core(), 1) {
  const Vertex first_core = order.first_core();
  std::vector<Vertex> leaders(first_core);
  Index count = 0;
  for (Vertex step = 0; step < first_core; ++step) {
    const bool continues = continues_supernode(order, step);
    leaders[step] = continues ? leaders[step - 1] : step;
    first_entries.push_back(first_entries.back() + order.degrees[step]);
    first_heads.push_back(continues ? first_heads.back() + 1 : count);
    count += continues ? 0 : order.degrees[step];
  }
  for (Vertex step = first_core - 1; step > 0; --step) {
    if (leaders[step] != step) members[step - 1] += members[step];
  }

  // A step is a head of every column on the way up the tree from an earlier neighbour to it.
  heads.resize(count);
  places.reserve(count);
  std::vector<Vertex> filled(first_core, 0);
  for (Vertex head = 0; head < order.size(); ++head) {
    for (Vertex step : order.earlier[head]) {
      while (step != kNoVertex && step < std::min(head, first_core)) {
        const Vertex leader = leaders[step];
        Vertex* const next = &heads[first_heads[leader]] + filled[leader];
        if (filled[leader] > 0 && next[-1] == head) break;
        *next = head;
        places.push_back({leader, filled[leader]++});
        step = order.parents[step + members[step] - 1];
      }
    }
    first_places.push_back(std::ssize(places));
  }
}

double Structure::bytes(const Order& order) {
  double count = 0;
  for (Vertex step = 0; step < order.first_core(); ++step)
    count += continues_supernode(order, step) ? 0 : order.degrees[step];
  return count * (sizeof(Vertex) + sizeof(Place)) + 48.0 * order.size();
}

}  // namespace pivotry::paths::elimination
