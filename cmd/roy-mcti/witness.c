#include "roy-mcti/witness.h"

#include "core/json_write.h"

#include <assert.h>

// The run is found backwards, so steps are listed latest first.
typedef struct {
  const Edge *edge;
  size_t loop_length; // if not 0: this step starts a loop of so many steps
  Date repeats;
} Step;

typedef ARRAY(Step) Steps;

static const Edge *edge_taken_at(const Schedule *schedule, const EdgeIndex *index, uint32_t key,
                                 Date date) {
  const Edge *edge = index->starts[key];
  while (edge + 1 < index->starts[key + 1] &&
         !dates_contain(schedule_at_node(schedule, edge->from), date))
    edge++;
  assert(dates_contain(schedule_at_node(schedule, edge->from), date));
  return edge;
}

// The node lies on the loop, so if it can be reached n laps earlier it can with any fewer too.
static Date most_laps_before(Delayed at_node, Date date, Date length) {
  Date low = 0;
  for (Date high = date / length; low < high;) {
    const Date middle = high - (high - low) / 2;
    if (dates_contain(at_node, date - middle * length))
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static Steps trace_back(const Schedule *schedule, uint32_t transition, Date date) {
  const Task *const task = schedule->task;
  const bool compress = date >= WITNESS_COMPRESSED_FROM;
  // By node: how many steps were listed when the run was last there.
  size_t *const last_seen = compress ? allocate(task->nodes.count, sizeof *last_seen) : NULL;
  size_t plain_from = 1;
  Steps steps = {0};
  PUSH(steps, (Step){edge_taken_at(schedule, &task->naming, transition, date)});
  while (date > 0) {
    const uint32_t node = steps.items[steps.count - 1].edge->from;
    if (compress && last_seen[node] >= plain_from) {
      const size_t length = steps.count - last_seen[node];
      const Date laps = most_laps_before(schedule_at_node(schedule, node), date, (Date)length);
      if (laps) {
        steps.items[steps.count - 1].loop_length = length;
        steps.items[steps.count - 1].repeats = laps + 1;
        date -= laps * (Date)length;
        plain_from = steps.count;
      }
    }
    if (compress)
      last_seen[node] = steps.count;
    if (date > 0)
      PUSH(steps, (Step){edge_taken_at(schedule, &task->entering, node, --date)});
  }
  free(last_seen);
  return steps;
}

void witness_put(Buffer *out, const char *key, const Schedule *schedule, uint32_t transition,
                 Date date) {
  const Steps steps = trace_back(schedule, transition, date);
  size_t left_in_loop = 0;
  put_array(out, key);
  for (size_t i = steps.count; i--;) {
    const Step *const step = &steps.items[i];
    if (step->loop_length) {
      put_object(out, NULL);
      put_integer(out, "repeat", step->repeats);
      put_array(out, "loop");
      left_in_loop = step->loop_length;
    }
    put_string(out, NULL, schedule->task->transitions.items[step->edge->transition]);
    if (left_in_loop && --left_in_loop == 0) {
      end_array(out);
      end_object(out);
    }
  }
  end_array(out);
  free(steps.items);
}
