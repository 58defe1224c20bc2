#!/bin/sh
# Is the triangle acute? Answers each line with a line, so it also works with --persistent.
exec jq --compact-output --unbuffered '
  def squared_length(dx; dy): dx * dx + dy * dy;
  {id, preds: {acute: (.sample
    | [squared_length(.x1 - .x0; .y1 - .y0),
       squared_length(.x2 - .x1; .y2 - .y1),
       squared_length(.x0 - .x2; .y0 - .y2)]
    | sort | .[2] < .[0] + .[1])}}'
