package io.bennu.avatica.stock;

import org.apache.calcite.avatica.AvaticaStatement;

/** The clients that need different answers to the same request. */
public enum ClientKind {
  JAVA,
  PYTHON,
  GO,
  OTHER;

  public static ClientKind of(String userAgent) {
    if (userAgent.startsWith("Apache-HttpClient") || userAgent.startsWith("Java")) {
      return JAVA;
    } else if (userAgent.startsWith("Go-http-client")) {
      return GO;
    }
    return userAgent.regionMatches(true, 0, "python", 0, "python".length()) ? PYTHON : OTHER;
  }

  /** Go takes any array for NULL, so it is sent their text. */
  boolean readsArrays() {
    return this != GO;
  }

  /** The most rows for a frame. Java asks for 100 when the application has no wish. */
  int frameRows(int asked) {
    boolean unset = asked <= 0 || (this == JAVA && asked == AvaticaStatement.DEFAULT_FETCH_SIZE);
    return unset ? Integer.MAX_VALUE : asked;
  }
}
