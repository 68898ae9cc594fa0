package io.bennu.cluster.door;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.base.Host;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.node.Handler;
import io.bennu.cluster.wire.Signer;
import io.bennu.engine.Engine;
import io.bennu.rpc.Mailbox;
import io.bennu.rpc.wire.Protocol;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A region server's side of every {@link Step}. Anyone may call it, so all that it keeps is
 * bounded. The work runs on threads of its own, since that needs the server's handlers in turn.
 */
public final class Door implements Handler {
  /** It has no rows. Ordinary users need HBase's permission for this table alone. */
  public static final String TABLE = "DOOR";

  private static final System.Logger LOG = System.getLogger(Door.class.getName());

  /** Not counting the bytes that it carries for a session. */
  private static final int MAX_REQUEST_BYTES = Protocol.MAX_GREETING * 2;

  private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** Of HBase's 30 handlers. Any further request is answered at once with what there is. */
  private static final int MAX_WAITING = 8;

  private final Supplier<Engine> front;
  private final Host host;
  private final TicketOffice office;
  private final Errands logIns = new Errands();

  /** Apart, so that guessing at passwords holds up no front. */
  private final Errands renewals = new Errands();

  private final Semaphore waiting = new Semaphore(MAX_WAITING);
  private final HostedSessions hosted = new HostedSessions(this::host);

  public Door(Supplier<Engine> front, Signer signer, Host host) {
    this.front = front;
    this.host = host;
    office = new TicketOffice(front, signer);
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    Step step = Step.of(request.getByte());
    int limit = MAX_REQUEST_BYTES + (step == Step.EXCHANGE ? Mailbox.MAX_DELIVERY : 0);
    if (!region.table().equals(TABLE)) {
      throw SqlError.PROTOCOL_VIOLATION.with("Clients log in at the table " + TABLE + ".");
    } else if (request.array().length > limit) {
      throw SqlError.LOGIN_FAILED.with("The user, the password or the tenant is too long.");
    }
    switch (step) {
      case LOG_IN -> logIn(request, reply);
      case RENEW -> renew(request, reply);
      case OPEN -> Ids.write(hosted.open(region, host.caller()), reply);
      case EXCHANGE -> exchange(request, reply);
      case TOUCH -> hosted.find(Ids.read(request));
      case CLOSE -> hosted.end(Ids.read(request));
    }
  }

  private void logIn(ByteReader request, ByteWriter reply) {
    UUID id = Ids.read(request);
    boolean wait = request.getBoolean();
    Login login =
        new Login(request.getString(), request.getString(), request.getString(), host.caller());
    poll(logIns, id, wait, reply, out -> {
      Admission admission = logged(login, office::admit);
      out.putBoolean(admission != null);
      if (admission != null) {
        admission.write(out);
      }
    });
  }

  private void renew(ByteReader request, ByteWriter reply) {
    UUID id = Ids.read(request);
    boolean wait = request.getBoolean();
    Pass pass = Pass.read(request);
    poll(renewals, id, wait, reply, out -> office.renew(pass).write(out));
  }

  private void poll(
      Errands errands, UUID id, boolean wait, ByteWriter reply, Consumer<ByteWriter> work) {
    Supplier<byte[]> errand = () -> {
      ByteWriter out = new ByteWriter(128);
      work.accept(out);
      return out.toArray();
    };
    allowingWait(wait, nanos -> {
      byte[] answer = errands.poll(id, host.caller(), errand, nanos);
      reply.putBoolean(answer != null);
      if (answer != null) {
        reply.put(answer, 0, answer.length);
      }
    });
  }

  private void exchange(ByteReader request, ByteWriter reply) {
    Mailbox mailbox = hosted.find(Ids.read(request));
    long sent = request.getLong();
    long received = request.getLong();
    allowingWait(request.getBoolean(), nanos -> {
      Mailbox.Mail mail = mailbox.exchange(sent, request.getBytes(), received, nanos);
      reply.putLong(mail.taken());
      reply.putBoolean(mail.last());
      reply.putBytes(mail.bytes());
    });
  }

  /** The work is told how many nanoseconds it may wait. */
  private void allowingWait(boolean wanted, LongConsumer work) {
    if (wanted && waiting.tryAcquire()) {
      try {
        work.accept(MAX_WAIT_NANOS);
      } finally {
        waiting.release();
      }
    } else {
      work.accept(0);
    }
  }

  /** A session here acts as the region server, so only grants can make it safe. */
  private Store host(Login login) {
    Engine engine = front.get();
    engine.catchUp();
    if (!engine.hasUsers()) {
      throw SqlError.LOGIN_FAILED.with("The database no longer has users. Connect again.");
    }
    return logged(login, engine::connect);
  }

  /** It names no user, since people type a password in that field too. */
  private static <T extends @Nullable Object> T logged(Login login, Function<Login, T> check) {
    try {
      return check.apply(login);
    } catch (BennuException e) {
      if (e.error() == SqlError.LOGIN_FAILED && !login.user().isEmpty()) {
        LOG.log(System.Logger.Level.WARNING, "Refused a log-in from " + login.client() + ".");
      }
      throw e;
    }
  }

  @Override
  public void closed(Region region) {
    hosted.endAllIn(region);
  }

  @Override
  public void close() {
    hosted.close();
  }
}
