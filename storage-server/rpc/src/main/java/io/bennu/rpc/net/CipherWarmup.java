package io.bennu.rpc.net;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Has the JVM compile AES-GCM early. It uses the processor's AES instructions only after some
 * thousands of calls, and is forty times slower until then, which full TLS records take tens of
 * megabytes to reach.
 */
public final class CipherWarmup {
  private static final int CALLS = 20_000;
  private static final int TEXT_BYTES = 64;
  private static final int TAG_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private CipherWarmup() {}

  /** The first call starts a thread, which works for a fraction of a second. */
  public static void start() {
    if (!STARTED.getAndSet(true)) {
      Thread thread = new Thread(CipherWarmup::run, "bennu-cipher-warmup");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void run() {
    SecretKeySpec key = new SecretKeySpec(new byte[32], "AES");
    byte[] record = new byte[TEXT_BYTES + TAG_BYTES];
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      for (int call = 0; call < CALLS; call++) {
        GCMParameterSpec nonce = new GCMParameterSpec(
            TAG_BYTES * Byte.SIZE, ByteBuffer.allocate(NONCE_BYTES).putInt(call).array());
        cipher.init(Cipher.ENCRYPT_MODE, key, nonce);
        cipher.doFinal(ByteBuffer.wrap(record, 0, TEXT_BYTES), ByteBuffer.wrap(record));
        cipher.init(Cipher.DECRYPT_MODE, key, nonce);
        cipher.doFinal(ByteBuffer.wrap(record), ByteBuffer.wrap(record));
      }
    } catch (GeneralSecurityException ignored) {
      // Then TLS uses another cipher, or says itself what is wrong.
    }
  }
}
