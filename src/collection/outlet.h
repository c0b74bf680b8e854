/* Where the text of games goes once its turn has come. */
#ifndef PGNQ_COLLECTION_OUTLET_H
#define PGNQ_COLLECTION_OUTLET_H

#include "base/error.h"
#include "base/text.h"

typedef struct Outlet {
    void *context;
    bool (*write)(void *context, Text text, Error *error);
} Outlet;

#endif
