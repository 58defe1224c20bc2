#include "family.h"

#include "expectation.h"
#include "numeric.h"

const Family markov_family = {
    .solutions =
        (const Solution[]){
            {"markov",
             {NULL, CAN_EXPLORE | ROY_STOCHASTIC, ROY_TIMED | ROY_SYMBOLIC,
              QUERY_PROBABILITY | QUERY_QUANTITY},
             METHOD_NUMERIC,
             numeric_solve},
            {"game",
             {NULL, CAN_EXPLORE, ROY_STOCHASTIC | ROY_TIMED | ROY_SYMBOLIC, QUERY_CONTROL},
             METHOD_EXACT,
             control_solve},
            {"simulation",
             {NULL, 0, CAN_EXPLORE | ROY_DECISIONS | ROY_GAME, QUERY_QUANTITY, expectation_accepts},
             METHOD_STATISTICAL,
             expectation_solve},
            {0}},
};
