package io.bennu.cluster.node;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.wire.Service;

/** Serves one {@link Service} for all of a database's regions in a server. Any thread calls it. */
public interface Handler extends AutoCloseable {
  /** The same request may come again, and must then do no harm. */
  void answer(Region region, ByteReader request, ByteWriter reply);

  /** The region has left this server. */
  default void closed(Region region) {}

  @Override
  default void close() {}
}
