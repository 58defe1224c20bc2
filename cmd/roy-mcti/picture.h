// The tasks as node and edge records, with group members and overlaps marked.
#ifndef ROY_MCTI_PICTURE_H
#define ROY_MCTI_PICTURE_H

#include "roy-mcti/overlaps.h"

// Appends one record a line.
void picture_add_records(const System *system, const Overlaps *overlaps, Buffer *out);

// Writes what roy-dot would make of those records.
bool picture_write_dot(const System *system, const Overlaps *overlaps, const char *path,
                       Error *error);

#endif
