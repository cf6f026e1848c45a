package dev.loopbridge.spring.internal.operations;

import dev.loopbridge.Async;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Serves {@link Async#dumpTasks()}. */
@Endpoint(id = "taskdump")
public final class TaskDumpEndpoint {
  @ReadOperation(produces = "text/plain;charset=UTF-8")
  public String dump() {
    return Async.dumpTasks();
  }
}
