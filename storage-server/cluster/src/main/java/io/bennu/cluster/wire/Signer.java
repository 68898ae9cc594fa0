package io.bennu.cluster.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.ByteReader;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks tickets, with the region servers' secret and nothing else. All tickets of one
 * second are equal, so a check is a look-up. Any thread may call it.
 */
public final class Signer implements Tickets {
  private static final String FUNCTION = "HmacSHA256";

  private final Supplier<String> secret;
  private final LongSupplier wallMillis;
  private final AtomicReferenceArray<@Nullable Ticket> bySecond =
      new AtomicReferenceArray<>(2 * Ticket.LIFE_SECONDS);
  private @Nullable Mac mac;

  /** It asks for the secret at first use. */
  public Signer(Supplier<String> secret, LongSupplier wallMillis) {
    this.secret = secret;
    this.wallMillis = wallMillis;
  }

  @Override
  public Ticket current() {
    return of(now());
  }

  @Override
  public Ticket replace(Ticket refused) {
    return current();
  }

  /** One from a server whose clock is ahead is good too. */
  public boolean accepts(Ticket shown) {
    long now = now();
    if (shown.second() <= now - Ticket.LIFE_SECONDS
        || shown.second() >= now + Ticket.LIFE_SECONDS) {
      return false;
    }
    Ticket right = of(shown.second());
    // Without a branch, whose time would tell which half is right.
    return ((right.high() ^ shown.high()) | (right.low() ^ shown.low())) == 0;
  }

  private long now() {
    return wallMillis.getAsLong() / 1000;
  }

  private Ticket of(long second) {
    int slot = Math.floorMod(second, bySecond.length());
    Ticket ticket = bySecond.get(slot);
    if (ticket == null || ticket.second() != second) {
      ByteReader signature = new ByteReader(sign("ticket " + second));
      ticket = new Ticket(second, signature.getLong(), signature.getLong());
      bySecond.set(slot, ticket);
    }
    return ticket;
  }

  /** A text's first word must say what it is for, so that no signature serves two ends. */
  public synchronized byte[] sign(String text) {
    if (mac == null) {
      try {
        Mac keyed = Mac.getInstance(FUNCTION);
        keyed.init(new SecretKeySpec(secret.get().getBytes(UTF_8), FUNCTION));
        mac = keyed;
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("This JVM lacks " + FUNCTION + ".", e);
      }
    }
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
