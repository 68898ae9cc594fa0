package io.bennu.cluster.door;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.Opening;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Signer;
import io.bennu.engine.Engine;
import io.bennu.rpc.client.RemoteStoreProvider;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a process's sessions in one cluster share: its regions, and a front if any may run one. */
final class Attachment implements AutoCloseable {
  /** As the client of a session in a client's own front. Without one it would be the owner's. */
  static final String THIS_PROCESS = "127.0.0.1";

  private final Regions regions;
  private final TicketKeeper tickets;
  private final Opening<Engine> front;

  Attachment(Regions regions) {
    this.regions = regions;
    tickets = new TicketKeeper(regions);
    front = new Opening<>(
        () -> {
          Engine opened = new Front(new Calls(regions, tickets)).engine();
          opened.doorkeeper().setListener(tickets::passwordSet);
          return opened;
        },
        Engine::close,
        Attachment::refusal);
  }

  static RuntimeException refusal() {
    return SqlError.CANNOT_CONNECT.with("The connection to the cluster was closed.");
  }

  /** The action runs when the session closes, and may also run if it fails to start. */
  Store connect(Login login, Runnable onClose) {
    DoorCalls door = new DoorCalls(regions);
    Engine own = frontFor(login, door);
    if (own == null) {
      return RemoteStoreProvider.over(
          new DoorCarrier(door, onClose), regions.address(), login, Duration.ZERO);
    }
    return own.connect(
        isOwner(login) ? Login.owner(login.tenant()) : login.from(THIS_PROCESS), onClose);
  }

  Engine front(Login login) {
    Engine own = frontFor(login, new DoorCalls(regions));
    if (own == null) {
      throw SqlError.NOT_PERMITTED.with(
          "User %s is not an admin, and a server needs one to reach %s."
              .formatted(login.user(), regions.address()));
    }
    return own;
  }

  private @Nullable Engine frontFor(Login login, DoorCalls door) {
    Admission admission = isOwner(login) ? bySecret(login.password(), door) : door.logIn(login);
    if (admission == null) {
      return null;
    }
    tickets.add(admission);
    return front.get();
  }

  private static boolean isOwner(Login login) {
    return login.user().equalsIgnoreCase(ClusterClient.OWNER);
  }

  /** The secret itself stays in this process. */
  private static Admission bySecret(String secret, DoorCalls door) {
    if (secret.isBlank()) {
      throw SqlError.LOGIN_FAILED.with(
          ClusterClient.OWNER + " needs the region servers' secret as its password.");
    }
    Pass pass = Pass.ofOwner(new Signer(secret::strip, System::currentTimeMillis));
    return new Admission(pass, door.renew(pass));
  }

  @Override
  public void close() {
    try {
      front.close();
    } finally {
      regions.close();
    }
  }
}
