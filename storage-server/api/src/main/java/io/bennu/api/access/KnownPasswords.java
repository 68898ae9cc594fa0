package io.bennu.api.access;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;

/**
 * The latest passwords that proved right, each with its hash and its host, so that a pool pays for
 * one slow check. They are kept as MACs under a key that only this object has.
 */
final class KnownPasswords {
  private static final String FUNCTION = "HmacSHA256";
  private static final int MOST = 10_000;

  private final Mac mac;
  private final Map<String, Boolean> known = new LinkedHashMap<>(16, 0.75f, true) {
    @Override
    protected boolean removeEldestEntry(Map.Entry<String, Boolean> eldest) {
      return size() > MOST;
    }
  };

  KnownPasswords() {
    try {
      mac = Mac.getInstance(FUNCTION);
      mac.init(KeyGenerator.getInstance(FUNCTION).generateKey());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + FUNCTION + ".", e);
    }
  }

  synchronized boolean has(PasswordHash hash, String host, String password) {
    return known.get(token(hash, host, password)) != null;
  }

  synchronized void add(PasswordHash hash, String host, String password) {
    known.put(token(hash, host, password), true);
  }

  private String token(PasswordHash hash, String host, String password) {
    String all = hash.hash() + "\0" + host + "\0" + password;
    return HexFormat.of().formatHex(mac.doFinal(all.getBytes(StandardCharsets.UTF_8)));
  }
}
