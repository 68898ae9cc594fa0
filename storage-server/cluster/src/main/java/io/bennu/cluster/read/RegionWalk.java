package io.bennu.cluster.read;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.FanOut;
import io.bennu.cluster.wire.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Takes a request through all of a table's keys, on several regions at once. Each answer covers a
 * stretch, and the walk goes on wherever the next key lies by then.
 *
 * <pre>
 * request  the range that is left, and a body
 * reply    the bound up to which it has got, and a body
 * </pre>
 */
public final class RegionWalk {
  private RegionWalk() {}

  /** Any threads call {@code body} and {@code replies}. */
  public static void run(
      Calls calls,
      String table,
      Service service,
      BooleanSupplier cancelled,
      Consumer<ByteWriter> body,
      Consumer<ByteReader> replies) {
    List<Runnable> steps = new ArrayList<>();
    for (List<KeyRange> part :
        KeyRange.cut(List.of(KeyRange.ALL), calls.regions().starts(table))) {
      Key end = part.get(0).end();
      steps.add(() -> {
        for (Key next = part.get(0).start(); next.compareTo(end) < 0; ) {
          if (cancelled.getAsBoolean()) {
            throw SqlError.CANCELLED.with("The statement was cancelled.");
          }
          Key start = next;
          ByteReader reply = calls.call(table, start.bytes(), service, out -> {
            RowRequest.putKey(start, out);
            RowRequest.putKey(end, out);
            body.accept(out);
          });
          next = RowRequest.getKey(reply);
          replies.accept(reply);
        }
      });
    }
    FanOut.run(steps);
  }

  /** Reads the start of a request, and returns the region's part of its range. */
  public static KeyRange range(Region region, ByteReader request) {
    KeyRange asked = new KeyRange(RowRequest.getKey(request), RowRequest.getKey(request));
    KeyRange own = asked.within(region.range());
    if (own == null || !own.start().equals(asked.start())) {
      throw SqlError.PROTOCOL_VIOLATION.with(
          "A request names rows of another region of " + region.table() + ".");
    }
    return own;
  }

  public static void putReached(Key bound, ByteWriter reply) {
    RowRequest.putKey(bound, reply);
  }
}
