package io.bennu.jdbc.session;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The thread behind every timeout. It exists only while one is set. */
public final class Timer {
  private static final ScheduledThreadPoolExecutor THREAD =
      new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task, "bennu-timer");
        thread.setDaemon(true);
        return thread;
      });

  static {
    THREAD.setRemoveOnCancelPolicy(true);
    THREAD.setKeepAliveTime(10, TimeUnit.SECONDS);
    THREAD.allowCoreThreadTimeOut(true);
  }

  private Timer() {}

  public static Future<?> after(long nanos, Runnable action) {
    return THREAD.schedule(action, nanos, TimeUnit.NANOSECONDS);
  }
}
