// The top of a search, as node and edge records for roy-dot.
#ifndef ROY_AST_GRAPH_H
#define ROY_AST_GRAPH_H

#include "best.h"
#include "core/records.h"
#include "search/tree.h"

// The most visited nodes of an MCTS tree, at most `most` of them.
bool graph_tree(const Tree *tree, size_t most, Format format, Error *error);

// For the methods without such a tree: the best paths, joined where they start alike.
bool graph_paths(const Ranking *paths, size_t most, Format format, Error *error);

#endif
