package io.bennu.conformance.fuzz;

import io.bennu.api.Change;
import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.api.plan.Plan;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Is told of a store's calls before they are made. */
interface Spy {
  /** A plan's run is "open" and a change's is "run", each with itself and its parameters. */
  void see(String method, Object... arguments);

  default Store on(Store store) {
    return (Store) Proxy.newProxyInstance(
        Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
          Object first = arguments == null ? null : arguments[0];
          if (first instanceof Plan plan) {
            return on(plan, store.prepare(plan));
          } else if (first instanceof Change change) {
            return on(change, store.prepare(change));
          }
          see(method.getName(), arguments);
          try {
            return method.invoke(store, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private PreparedPlan on(Plan plan, PreparedPlan prepared) {
    return (parameters, view) -> {
      see("open", plan, parameters);
      return prepared.open(parameters, view);
    };
  }

  private PreparedChange on(Change change, PreparedChange prepared) {
    return parameters -> {
      see("run", change, parameters);
      return prepared.run(parameters);
    };
  }
}
