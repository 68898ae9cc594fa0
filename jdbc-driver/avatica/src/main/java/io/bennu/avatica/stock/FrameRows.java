package io.bennu.avatica.stock;

import io.bennu.api.vector.Batch;

/** The rows of one frame, gathered in the form that one format sends fastest. */
interface FrameRows extends Iterable<Object> {
  void add(Batch batch, int position);

  /** About how many the rows will take on the wire. */
  long bytes();
}
