package io.bennu.api.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PasswordChecksTest {
  /** The first 32 bytes of RFC 7914's PBKDF2-HMAC-SHA-256 of "passwd" with the salt "salt". */
  private static final PasswordHash HASH = new PasswordHash(
      1, "73616c74", "55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc");

  private static final Duration DELAY = Duration.ofMillis(50);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final PasswordChecks checks = new PasswordChecks(DELAY, PATIENCE);

  private static Login login(String user, String password, String client) {
    return new Login(user, password, "", client);
  }

  private static <T> FutureTask<T> started(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  @Test
  void onlyTheRightPasswordMatches() {
    assertThat(checks.matches(login("ann", "passwd", "h"), HASH)).isTrue();
    for (String wrong : List.of("Passwd", "passwd ", "passwd\0", "", "p".repeat(100_000))) {
      assertThat(checks.matches(login("ann", wrong, "h"), HASH)).isFalse();
    }
  }

  @Test
  void aNewHashIsSaltedAndHasOwaspsCost() {
    String lowered = System.clearProperty("bennu.test.passwordIterations");
    try {
      assertThat(PasswordHash.ofNobody().iterations()).isEqualTo(600_000);
      System.setProperty("bennu.test.passwordIterations", "2");
      PasswordHash first = PasswordHash.of("caf\u00e9");
      assertThat(first.iterations()).isEqualTo(PasswordHash.ofNobody().iterations());
      assertThat(first.hash()).isNotEqualTo(PasswordHash.of("caf\u00e9").hash());
      assertThat(first.matches("cafe\u0301")).isTrue();
      assertThat(first.toString()).doesNotContain(first.hash(), first.salt());
    } finally {
      System.clearProperty("bennu.test.passwordIterations");
      if (lowered != null) {
        System.setProperty("bennu.test.passwordIterations", lowered);
      }
    }
  }

  /** The second hash cannot be worked out, as its salt is no hexadecimal. */
  @Test
  void aPasswordThatWasRightIsNotHashedAgainForItsHost() {
    PasswordHash unworkable = new PasswordHash(1, "?", HASH.hash());
    assertThat(checks.matches(login("ann", "passwd", "h:1"), HASH)).isTrue();
    assertThat(checks.matches(login("ann", "passwd", "h:2"), unworkable)).isTrue();
    assertThatThrownBy(() -> checks.matches(login("ann", "passwd", "other"), unworkable))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(checks.matches(login("ann", "passwd", "h"), new PasswordHash(1, "00", "00")))
        .isFalse();
  }

  @Test
  void moreConnectionsGiveNoMoreGuesses() throws Exception {
    long start = System.nanoTime();
    List<FutureTask<Boolean>> guesses = IntStream.range(0, 6)
        .mapToObj(i -> started(() ->
            checks.matches(login(i % 2 == 0 ? "ann" : "ANN", "p" + i, "h:" + i), HASH)))
        .toList();
    for (FutureTask<Boolean> guess : guesses) {
      assertThat(guess.get()).isFalse();
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(DELAY.multipliedBy(6));
    assertThat(checks.matches(login("ann", "passwd", "h"), HASH)).isTrue();
    assertThat(checks.isIdle()).isTrue();
  }

  @Test
  void anUnknownNameAndAnInterruptedGuessTakeTheWholeDelay() {
    long start = System.nanoTime();
    assertThat(checks.matches(login("nobody", "", "h"), null)).isFalse();
    Thread.currentThread().interrupt();
    boolean matched = checks.matches(login("ann", "wrong", "h"), HASH);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(matched).isFalse();
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(DELAY.multipliedBy(2));
  }

  /** With no patience, whoever had to wait for the guess would be refused. */
  @Test
  void aGuessHoldsUpOnlyItsOwnHostAndName() throws Exception {
    PasswordChecks slow = new PasswordChecks(Duration.ofSeconds(2), Duration.ZERO);
    assertThat(slow.matches(login("ann", "passwd", "home"), HASH)).isTrue();
    assertThat(slow.matches(login("bob", "passwd", "away"), HASH)).isTrue();
    FutureTask<Boolean> guess = started(() -> slow.matches(login("ann", "wrong", "away"), HASH));
    while (slow.isIdle() && !guess.isDone()) {
      Thread.sleep(1);
    }
    assertThatThrownBy(() -> slow.matches(login("ann", "passwd", "away"), HASH))
        .isInstanceOf(BennuException.class)
        .hasMessageContaining("Try again later");
    assertThat(slow.matches(login("ann", "passwd", "home"), HASH)).isTrue();
    assertThat(slow.matches(login("bob", "passwd", "away"), HASH)).isTrue();
    assertThat(guess.get()).isFalse();
  }

  @Test
  void aPortIsNoPartOfAHost() {
    assertThat(List.of("10.0.0.1:80", "10.0.0.1", "[::1]:80", "0:0:0:0:0:0:0:1", ""))
        .map(PasswordChecks::host)
        .containsExactly("10.0.0.1", "10.0.0.1", "[::1]", "0:0:0:0:0:0:0:1", "");
  }
}
