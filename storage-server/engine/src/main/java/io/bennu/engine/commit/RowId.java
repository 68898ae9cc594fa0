package io.bennu.engine.commit;

import io.bennu.api.key.Key;

/** One row of a database, by its stored key. */
record RowId(long tableId, Key key) {}
