package io.bennu.api.access;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks passwords so that guessing is slow, and costs the real users little.
 *
 * <p>The attempts of one host at one name take turns, and a failure keeps its turn for the whole
 * delay. So neither many connections nor hanging up early gives more guesses, and nobody is locked
 * out. Each host has one place in the queue for the slow hash, which gets half of the cores at
 * most. A name that no user has goes the same way as one that a user has.
 */
final class PasswordChecks {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):\\d+");

  /** Shared by all databases of the process, as the cores are. */
  private static final Turns CORES =
      new Turns(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), PATIENCE);

  private final Duration delay;
  private final Turns attempts;
  private final Turns hosts;
  private final KnownPasswords known = new KnownPasswords();

  PasswordChecks() {
    this(DELAY, PATIENCE);
  }

  /** A failure takes at least the delay. A wait for a turn fails after {@code patience}. */
  PasswordChecks(Duration delay, Duration patience) {
    this.delay = delay;
    this.attempts = new Turns(1, patience);
    this.hosts = new Turns(1, patience);
  }

  /** The hash is null if there is no such user. */
  boolean matches(Login login, @Nullable PasswordHash hash) {
    String host = host(login.client());
    return attempts.take(host + " " + Accounts.folded(login.user()), () -> {
      long end = System.nanoTime() + delay.toNanos();
      boolean right = false;
      try {
        right = Password.isPossible(login.password()) && check(host, login.password(), hash);
        return right;
      } finally {
        if (!right) {
          waitUntil(end);
        }
      }
    });
  }

  private boolean check(String host, String password, @Nullable PasswordHash hash) {
    PasswordHash expected = hash != null ? hash : PasswordHash.ofNobody();
    if (known.has(expected, host, password)) {
      return true;
    }
    boolean right = slowly(host, () -> expected.matches(password));
    if (right) {
      known.add(expected, host, password);
    }
    return right;
  }

  PasswordHash hash(Password password, String client) {
    password.requirePossible();
    return slowly(host(client), () -> PasswordHash.of(password.text()));
  }

  private <T> T slowly(String host, Supplier<T> hashing) {
    return hosts.take(host, () -> CORES.take("", hashing));
  }

  static String host(String client) {
    Matcher parts = WITH_PORT.matcher(client);
    return parts.matches() ? parts.group(1) : client;
  }

  /** An interrupt does not shorten it. */
  private static void waitUntil(long end) {
    boolean interrupted = false;
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isIdle() {
    return attempts.isIdle() && hosts.isIdle();
  }
}
