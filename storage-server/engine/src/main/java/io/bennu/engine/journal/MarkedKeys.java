package io.bennu.engine.journal;

import io.bennu.api.vector.BytesVector;

/** Some keys that commits wrote, in the order of their positions. There is at least one. */
public interface MarkedKeys {
  int count();

  /** As they are stored, salt included. */
  BytesVector keys();

  Mark mark(int entry);
}
