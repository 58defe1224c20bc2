// What a net needs as a part of a network.
#ifndef ROY_MODEL_NET_PART_H
#define ROY_MODEL_NET_PART_H

#include "model/net/net.h"

// Model.fuse: joins the nets into one, and gives it clock constraints for the parts of other kinds.
bool net_fuse(Model *model, const Model *const *others, size_t other_count, const Fusion *fusions,
              size_t fusion_count, Error *error);

#endif
