// Compiles the values of TChecker's attributes: guards, invariants and statements.
#ifndef ROY_MODEL_AUTOMATA_ATTRIBUTES_H
#define ROY_MODEL_AUTOMATA_ATTRIBUTES_H

#include "logic/lexer.h"
#include "model/automata/automata.h"

enum { AUTOMATA_MOST_VARIABLES = 1000000 };

// Both take all of the lexer's text, and add to what the declaration has already. A declaration's
// stretches start out empty, at the ends of their arrays.
bool attribute_read_guard(Automata *automata, Lexer *lexer, Guard *guard, Error *error);
bool attribute_read_statements(Automata *automata, Context *context, Lexer *lexer,
                               AutomatonEdge *edge, Error *error);

#endif
