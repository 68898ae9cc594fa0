package io.bennu.api.access;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A password under PBKDF2 with HMAC-SHA-256. Making or matching one takes a core for a large part
 * of a second, so hold no lock meanwhile.
 *
 * @param salt in hexadecimal, like the hash
 */
public record PasswordHash(int iterations, String salt, String hash) {
  /** OWASP's advice for this function. */
  static final int ITERATIONS = 600_000;

  private static final int SALT_BYTES = 16;
  private static final int HASH_BITS = 256;

  /** No password matches it, and finding that out takes as long as for any other. */
  static PasswordHash ofNobody() {
    return new PasswordHash(newIterations(), "00".repeat(SALT_BYTES), "");
  }

  /** Tests that make many users lower it. */
  private static int newIterations() {
    return Integer.getInteger("bennu.test.passwordIterations", ITERATIONS);
  }

  static PasswordHash of(String password) {
    int iterations = newIterations();
    byte[] salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    HexFormat hex = HexFormat.of();
    return new PasswordHash(
        iterations, hex.formatHex(salt), hex.formatHex(derive(password, salt, iterations)));
  }

  boolean matches(String password) {
    HexFormat hex = HexFormat.of();
    return MessageDigest.isEqual(
        hex.parseHex(hash), derive(password, hex.parseHex(salt), iterations));
  }

  /** Keyboards differ in whether they compose an accent with its letter. */
  private static byte[] derive(String password, byte[] salt, int iterations) {
    char[] normal = Normalizer.normalize(password, Normalizer.Form.NFC).toCharArray();
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(normal, salt, iterations, HASH_BITS))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks PBKDF2WithHmacSHA256.", e);
    }
  }

  @Override
  public String toString() {
    return "PasswordHash[iterations=" + iterations + "]";
  }
}
