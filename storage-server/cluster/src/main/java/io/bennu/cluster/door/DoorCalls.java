package io.bennu.cluster.door;

import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.cluster.wire.Ticket;
import io.bennu.cluster.wire.Tickets;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A client's requests to one region of the {@link Door}, chosen by chance. Any thread. */
final class DoorCalls {
  /** To begin with. Operators of larger clusters split them. */
  private static final int REGIONS = 4;

  private static final Tickets NONE = new Tickets() {
    @Override
    public Ticket current() {
      return Ticket.NONE;
    }

    @Override
    public Ticket replace(Ticket refused) {
      return refused;
    }
  };

  private final Calls calls;
  private final byte[] row = new byte[2];

  DoorCalls(Regions regions) {
    calls = new Calls(regions, NONE);
    ThreadLocalRandom.current().nextBytes(row);
  }

  /** Null if the log-in is right, and its session must run in the region server. */
  @Nullable
  Admission logIn(Login login) {
    ByteReader reply = errand(Step.LOG_IN, out -> {
      out.putString(login.user());
      out.putString(login.password());
      out.putString(login.tenant());
    });
    return reply.getBoolean() ? Admission.read(reply) : null;
  }

  Ticket renew(Pass pass) {
    return Ticket.read(errand(Step.RENEW, pass::write));
  }

  private ByteReader errand(Step step, Consumer<ByteWriter> body) {
    UUID id = UUID.randomUUID();
    for (Pace pace = new Pace(); ; ) {
      boolean wait = pace.next();
      ByteReader reply = callOrCreate(step, out -> {
        Ids.write(id, out);
        out.putBoolean(wait);
        body.accept(out);
      });
      if (reply.getBoolean()) {
        return reply;
      }
    }
  }

  private ByteReader callOrCreate(Step step, Consumer<ByteWriter> body) {
    try {
      return call(step, body);
    } catch (BennuException e) {
      if (e.error() != SqlError.STALE_SCHEMA) {
        throw e;
      }
      List<Key> splits = IntStream.range(1, REGIONS)
          .mapToObj(i -> Key.wrap(new byte[] {(byte) (i * 256 / REGIONS)}))
          .toList();
      calls.regions().create(Door.TABLE, List.of("0"), splits);
      return call(step, body);
    }
  }

  ByteReader call(Step step, Consumer<ByteWriter> body) {
    return calls.call(Door.TABLE, row, Service.DOOR, out -> {
      out.putByte(step.letter);
      body.accept(out);
    });
  }
}
