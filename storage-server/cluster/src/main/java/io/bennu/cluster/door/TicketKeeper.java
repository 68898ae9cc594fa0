package io.bennu.cluster.door;

import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.wire.Ticket;
import io.bennu.cluster.wire.Tickets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client's front in tickets, for as long as any admin who has logged in through it is
 * entitled to them. Using a ticket renews it in the background, by another region each time, so a
 * region server that is down holds nothing up.
 */
final class TicketKeeper implements Tickets {
  private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(Ticket.LIFE_SECONDS) / 6;

  /** A caller that is waiting has another region asked after this long. */
  private static final long HURRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int MAX_RUNNING = 8;

  private final Regions regions;

  /** One for each user, the latest first. */
  private final List<Pass> passes = new ArrayList<>();

  private volatile Ticket ticket = Ticket.NONE;
  private volatile long lastStart;
  private int running;
  private long finished;

  /** How the last renewal ended. */
  private @Nullable RuntimeException failure;

  TicketKeeper(Regions regions) {
    this.regions = regions;
  }

  synchronized void add(Admission admission) {
    long userId = admission.pass().userId();
    passes.removeIf(pass -> pass.userId() == userId || pass.userId() == Pass.ANYONE.userId());
    passes.add(0, admission.pass());
    ticket = admission.ticket();
    lastStart = System.nanoTime();
    notifyAll();
  }

  /** A front that makes the first user, or gives its own a new password, goes on as that user. */
  void passwordSet(long userId, Login login) {
    if (!holds(userId) && !holds(Pass.ANYONE.userId())) {
      return;
    }
    try {
      Admission admission = new DoorCalls(regions).logIn(login);
      if (admission != null) {
        add(admission);
      }
    } catch (BennuException ignored) {
      // The password is set. The sessions will be told to connect again.
    }
  }

  private synchronized boolean holds(long userId) {
    return passes.stream().anyMatch(pass -> pass.userId() == userId);
  }

  @Override
  public Ticket current() {
    if (System.nanoTime() - lastStart > RENEWAL_NANOS) {
      renewAfter(RENEWAL_NANOS);
    }
    return ticket;
  }

  @Override
  public synchronized Ticket replace(Ticket refused) {
    for (long seen = finished; ticket.equals(refused) && finished == seen; ) {
      renewAfter(running == 0 ? 0 : HURRY_NANOS);
      try {
        TimeUnit.NANOSECONDS.timedWait(this, HURRY_NANOS);
      } catch (InterruptedException e) {
        throw Background.interrupted(e);
      }
    }
    if (ticket.equals(refused) && failure != null) {
      throw SqlError.of(failure).with(String.valueOf(failure.getMessage()), failure);
    }
    return ticket;
  }

  private synchronized void renewAfter(long nanosSinceLast) {
    if (running < MAX_RUNNING && System.nanoTime() - lastStart >= nanosSinceLast) {
      List<Pass> held = List.copyOf(passes);
      Background.THREADS.execute(() -> {
        try {
          finish(renewByAny(held), null);
        } catch (RuntimeException e) {
          finish(null, e);
        }
      });
      running++;
      lastStart = System.nanoTime();
    }
  }

  private Ticket renewByAny(List<Pass> held) {
    DoorCalls door = new DoorCalls(regions);
    for (int i = 0; ; i++) {
      try {
        return door.renew(held.get(i));
      } catch (BennuException e) {
        if (e.error() != SqlError.LOGIN_FAILED || i == held.size() - 1) {
          throw e;
        }
      }
    }
  }

  private synchronized void finish(@Nullable Ticket renewed, @Nullable RuntimeException failed) {
    ticket = renewed == null ? ticket : renewed;
    failure = failed;
    running--;
    finished++;
    notifyAll();
  }
}
