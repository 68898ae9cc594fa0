package io.bennu.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.github.benmanes.caffeine.cache.Ticker;
import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The browsers that are logged in. Any thread may use it. */
final class Visits {
  static final Duration IDLE = Duration.ofMinutes(30);
  static final Duration LONGEST = Duration.ofHours(12);
  static final int MOST_PER_USER = 32;

  private static final int SECRET_BYTES = 32;

  private final Database database;
  private final Ticker clock;
  private final SecureRandom random = new SecureRandom();
  private final Cache<String, Visit> byCookie;
  private volatile boolean closed;

  Visits(Database database, Ticker clock) {
    this.database = database;
    this.clock = clock;
    byCookie = Caffeine.newBuilder()
        .ticker(clock)
        .expireAfterAccess(IDLE)
        .expireAfterWrite(LONGEST)
        .scheduler(Scheduler.systemScheduler())
        .executor(Runnable::run)
        .<String, Visit>removalListener((cookie, visit, cause) -> close(visit))
        .build();
  }

  private static void close(@Nullable Visit visit) {
    if (visit != null) {
      visit.close();
    }
  }

  boolean needLogin() {
    return database.hasUsers();
  }

  /** A user who has too many loses the oldest. */
  Visit begin(Login login, ZoneId zone) throws SQLException {
    Line editor = Line.forEditor(database, login, zone);
    Visit visit = null;
    try {
      String user = needLogin() ? editor.user() : "";
      Line browser = Line.forBrowsing(database, login, zone);
      visit = new Visit(secret(), secret(), user, editor, browser, clock.read());
    } finally {
      if (visit == null) {
        editor.close();
      }
    }
    byCookie.put(visit.cookie(), visit);
    keepNewest(visit.user());
    if (closed) {
      end(visit);
    }
    return visit;
  }

  private void keepNewest(String user) {
    byCookie.asMap().values().stream()
        .filter(visit -> visit.user().equalsIgnoreCase(user))
        .sorted(Comparator.comparingLong(Visit::began).reversed())
        .skip(MOST_PER_USER)
        .forEach(this::end);
  }

  private String secret() {
    byte[] bytes = new byte[SECRET_BYTES];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /**
   * @param cookies all that have the console's name
   * @throws BennuException unless one of them and the token are those of one visit
   */
  Visit find(List<String> cookies, String token) {
    for (String cookie : cookies) {
      // A cookie alone does not keep a visit alive.
      Visit visit = byCookie.policy().getIfPresentQuietly(cookie);
      if (visit != null && visit.hasToken(token) && byCookie.getIfPresent(cookie) != null) {
        return visit;
      }
    }
    throw SqlError.LOGIN_FAILED.with("The session has ended. Log in again.");
  }

  void end(Visit visit) {
    byCookie.invalidate(visit.cookie());
  }

  void close() {
    closed = true;
    byCookie.invalidateAll();
  }
}
