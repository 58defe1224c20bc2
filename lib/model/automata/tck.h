// Reads the declarations of TChecker's .tck format; roy-automata(5) has the grammar.
#ifndef ROY_MODEL_AUTOMATA_TCK_H
#define ROY_MODEL_AUTOMATA_TCK_H

#include "model/automata/automata.h"

// Whether the first declaration is a system's.
bool tck_recognises(Span text);

// The system borrows the file. Integers and clocks are declared in the context first.
bool tck_read(const ModelFile *file, Automata *automata, Context *context, Error *error);

#endif
