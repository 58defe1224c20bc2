// A model that is ready to run, and one thread's runs of it. Neither may move.
#ifndef ROY_SIM_STAGE_H
#define ROY_SIM_STAGE_H

#include "core/json.h"
#include "model/probe.h"
#include "model/rows.h"
#include "model/run.h"
#include "roy-sim/sim.h"

typedef struct {
  const SimSettings *settings;
  Context context;
  Model model;
  Arena arena;
  const Term *event, *distance; // or NULL
  RowWriter rows;
} Stage;

// Call stage_free whether or not it succeeds.
bool stage_init(Stage *stage, const SimSettings *settings, const ModelSource *source,
                Settings *constants, Error *error);
void stage_free(Stage *stage);

typedef struct {
  const Stage *stage;
  Run run;
  Probe probe;
  bool event;  // holds now
  bool waited; // the last move only let time pass, up to --until
} Player;

void player_init(Player *player, const Stage *stage);
void player_free(Player *player);

bool player_start(Player *player, Random random, Error *error);
bool player_is_done(const Player *player);

// Takes a step, or waits for --until if that comes first.
bool player_advance(Player *player, Error *error);

// Evaluates the event on the current state.
bool player_look(Player *player, Error *error);

// Adds the current row's members to the object that is open.
void player_put_row(const Player *player, Buffer *out);

// Calls `answer` for each request on standard input, with a reply open that echoes its id.
typedef bool Answerer(void *context, const Json *request, Buffer *reply, Error *error);
bool requests_answer(Answerer *answer, void *context, Error *error);

#endif
