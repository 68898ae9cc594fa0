package io.bennu.cli;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * While it is open, the first Ctrl-C or SIGTERM only asks the command to stop. A second one ends
 * the process as usual.
 *
 * <p>With a shutdown hook, the exit status could not tell a clean stop from a failed one. The JDK's
 * one way to handle a signal draws a compiler warning unless it is reached by reflection.
 */
public final class StopSignals implements AutoCloseable {
  private final CountDownLatch asked = new CountDownLatch(1);
  private final Map<Object, Object> earlierHandlers = new HashMap<>();
  private final Method handle;

  public StopSignals() {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      handle = signalType.getMethod("handle", signalType, handlerType);
      Object handler = Proxy.newProxyInstance(
          getClass().getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, signal) -> {
            close();
            asked.countDown();
            return null;
          });
      synchronized (this) {
        for (String name : List.of("TERM", "INT")) {
          Object signal = signalType.getConstructor(String.class).newInstance(name);
          earlierHandlers.put(signal, handle.invoke(null, signal, handler));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM cannot handle signals", e);
    }
  }

  public boolean came() {
    return asked.getCount() == 0;
  }

  void await() throws InterruptedException {
    asked.await();
  }

  @Override
  public synchronized void close() {
    try {
      for (Map.Entry<Object, Object> earlier : earlierHandlers.entrySet()) {
        handle.invoke(null, earlier.getKey(), earlier.getValue());
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM cannot handle signals", e);
    }
    earlierHandlers.clear();
  }
}
