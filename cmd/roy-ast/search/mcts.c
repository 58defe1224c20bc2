#include "mcts.h"

#include "core/progress.h"
#include "rounds.h"

#include <math.h>

// Bounds the tree at about 1 GB. Once it is full, iterations end in rollouts from its leaves.
enum { MAX_NODES = 10000000 };

// A tree suffers more from late news than the default search does.
enum { PATIENCE = 10000 };

// Stands for minus infinity, which would spoil every mean that it entered.
static const double WORST_RETURN = -1e9;

typedef struct {
  Runner *runner;
  const MctsSettings *settings;
  Tree *tree;
  Random random;
  uint32_t root;
  Seeds committed; // lead to the root
  Rounds rounds;
  ARRAY(uint32_t) leaves[ROUNDS]; // where each episode left the tree
} Mcts;

static bool may_widen(const Mcts *mcts, const Node *node) {
  return mcts->tree->count < MAX_NODES && (double)node->visits > node->full_until;
}

// A node visited n times has room while it has fewer than k n^alpha children.
static uint32_t widen(Mcts *mcts, uint32_t parent) {
  const uint32_t child = tree_add(mcts->tree, parent, seed_draw(&mcts->random));
  Node *const node = &mcts->tree->items[parent];
  const double alpha = mcts->settings->alpha;
  const double fullness = (double)node->children.count / mcts->settings->k;
  node->full_until = alpha > 0 ? pow(fullness, 1 / alpha) : fullness < 1 ? 0 : INFINITY;
  return child;
}

// Visits count at once, so that the episodes of a batch spread out.
static uint32_t descend(Mcts *mcts, Episode *episode) {
  Tree *const tree = mcts->tree;
  episode_start(episode, mcts->committed.items, mcts->committed.count);
  uint32_t at = mcts->root;
  tree->items[at].visits++;
  for (uint64_t depth = 0; depth < mcts->settings->depth; depth++) {
    const Node *const node = &tree->items[at];
    const bool is_new = !node->scored && at != mcts->root;
    if (is_new || node->terminal)
      break;
    if (may_widen(mcts, node))
      at = widen(mcts, at);
    else if (node->children.count)
      at = tree_select(tree, at, mcts->settings->exploration);
    else
      break;
    tree->items[at].visits++;
    tree_rerank(tree, at);
    PUSH(episode->seeds, tree->items[at].seed);
  }
  return at;
}

static size_t depth_of(const Tree *tree, uint32_t node) {
  size_t depth = 0;
  for (; node; node = tree->items[node].parent)
    depth++;
  return depth;
}

static void back_up(void *context, size_t round, size_t index, const Episode *episode) {
  const Mcts *const mcts = context;
  const uint32_t leaf = mcts->leaves[round].items[index];
  Tree *const tree = mcts->tree;
  const Step *const steps = episode->runs[FIRST].steps.items;
  size_t depth = depth_of(tree, leaf);
  tree->items[leaf].terminal = depth >= episode->seeds.count;
  tree->items[leaf].event = tree->items[leaf].terminal && episode->event;
  size_t summed = episode_length(episode);
  const double miss = step_miss(steps[summed - 1]);
  double value = episode->event ? 0 : -miss - mcts->settings->miss_penalty * (1 + miss);
  for (uint32_t at = leaf;; at = tree->items[at].parent, depth--) {
    for (; summed >= depth && summed; summed--)
      value += steps[summed - 1].logprob;
    Node *const node = &tree->items[at];
    node->value += (fmax(value, WORST_RETURN) - node->value) / (double)++node->scored;
    tree_rerank(tree, at);
    if (at == mcts->root)
      return;
  }
}

static void propose(void *context, size_t round, Episodes *batch) {
  Mcts *const mcts = context;
  mcts->leaves[round].count = 0;
  for (size_t i = 0; i < batch->count; i++)
    PUSH(mcts->leaves[round], descend(mcts, &batch->items[i]));
}

static void mcts_start(Mcts *mcts, Runner *runner, const MctsSettings *settings, Tree *tree) {
  *mcts = (Mcts){.runner = runner,
                 .settings = settings,
                 .tree = tree,
                 .random = random_stream(runner->seed, STREAM_METHOD, 0),
                 .root = tree_add(tree, 0, 0),
                 .rounds = {.runner = runner,
                            .patience = PATIENCE,
                            .context = mcts,
                            .propose = propose,
                            .learn = back_up}};
}

static void mcts_free(Mcts *mcts) {
  free(mcts->committed.items);
  for (size_t i = 0; i < ROUNDS; i++)
    free(mcts->leaves[i].items);
  rounds_free(&mcts->rounds);
}

void search_mcts(Runner *runner, const MctsSettings *settings, uint64_t iterations, Tree *tree) {
  Mcts mcts;
  mcts_start(&mcts, runner, settings, tree);
  rounds_run(&mcts.rounds, iterations);
  mcts_free(&mcts);
}

// Searches with this step's share of the steps and of the time that are left.
static bool iterate_for_share(Mcts *mcts, double deadline) {
  const Runner *const runner = mcts->runner;
  const double left = (double)runner_left(runner);
  const uint64_t spent = runner->spent;
  const double began = clock_seconds();
  for (;;) {
    if (!rounds_run(&mcts->rounds, runner_batch_size(runner)))
      return false;
    const double shares = fmax(1, runner_mean_length(runner) - (double)mcts->committed.count);
    if ((double)(runner->spent - spent) >= left / shares ||
        clock_seconds() - began >= (deadline - began) / shares)
      return true;
  }
}

// False when the run is over.
static bool commit(Mcts *mcts) {
  const Node *const nodes = mcts->tree->items;
  const Node *const root = &nodes[mcts->root];
  if (!root->children.count)
    return false;
  uint32_t best = root->children.items[0];
  for (size_t i = 1; i < root->children.count; i++)
    if (nodes[root->children.items[i]].value > nodes[best].value)
      best = root->children.items[i];
  mcts->root = best;
  PUSH(mcts->committed, nodes[best].seed);
  return !nodes[best].terminal;
}

void search_mcts_online(Runner *runner, const MctsSettings *settings, uint64_t iterations,
                        double deadline, Tree *tree) {
  Mcts mcts;
  mcts_start(&mcts, runner, settings, tree);
  while ((iterations ? rounds_run(&mcts.rounds, iterations) : iterate_for_share(&mcts, deadline)) &&
         commit(&mcts))
    continue;
  mcts_free(&mcts);
}
