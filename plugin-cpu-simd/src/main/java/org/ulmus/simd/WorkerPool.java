package org.ulmus.simd;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread pool of one device. The calling thread also runs tasks, and idle workers spin briefly
 * before they park: a small fit is a sequence of parallel steps, each about as long as the wake-up
 * latency of a thread.
 */
final class WorkerPool implements AutoCloseable {
  private static final int SPIN_COUNT = 100;
  private static final long SPIN_NANOS = 1_000_000;

  /** Floating-point operation count below which a batch runs on one thread. */
  private static final double MIN_PARALLEL_FLOPS = 400_000;

  /** Approximate cost of copying one entry in memory, in floating-point operations. */
  static final double COPY_COST = 8;

  /** One of several independent tasks, identified by {@code index}. */
  interface Task {
    void run(int index, Workspace workspace);
  }

  private final int threadCount;
  private final List<Thread> workers = new ArrayList<>();
  private final List<Thread> backgroundThreads = new ArrayList<>();
  private final Deque<Workspace> freeWorkspaces = new ConcurrentLinkedDeque<>();
  private final AtomicReference<@Nullable TaskBatch> currentBatch = new AtomicReference<>();
  private volatile boolean closed;

  WorkerPool(int threadCount) {
    // Spinning threads would contend for processors if there were more threads than processors.
    this.threadCount = Math.min(threadCount, Runtime.getRuntime().availableProcessors());
  }

  int getThreadCount() {
    return threadCount;
  }

  /** Returns the thread count for a batch of {@code flopCount} operations that starts now. */
  int chooseThreadCount(double flopCount) {
    return currentBatch.get() != null
        ? 1
        : (int) Math.max(1, Math.min(threadCount, 2 * flopCount / MIN_PARALLEL_FLOPS));
  }

  /** Starts a thread that {@link #close} interrupts and joins. */
  synchronized void startBackgroundThread(String name, Runnable runnable) {
    backgroundThreads.add(startDaemon(new Thread(runnable, name)));
  }

  /**
   * Starts tasks 0 to {@code taskCount - 1} in order, and waits for them to complete. If the
   * workers are busy, in a nested or concurrent call, all tasks run on the calling thread.
   */
  void runTasks(int taskCount, double flopCount, Task task) {
    if (closed) {
      throw new IllegalStateException("The device is closed");
    }
    Workspace activeWorkspace = findActiveWorkspace();
    if (activeWorkspace != null) {
      for (int index = 0; index < taskCount; index++) {
        task.run(index, activeWorkspace);
      }
      return;
    }
    Workspace workspace = Objects.requireNonNullElseGet(freeWorkspaces.poll(), Workspace::new);
    TaskBatch batch = new TaskBatch(taskCount, task, workspace);
    boolean parallel =
        taskCount > 1
            && chooseThreadCount(flopCount) > 1
            && currentBatch.compareAndSet(null, batch);
    try {
      if (parallel) {
        wakeWorkers(Math.min(taskCount, threadCount) - 1);
      }
      batch.runPendingTasks(workspace);
      batch.awaitCompletion();
    } finally {
      freeWorkspaces.push(workspace);
      if (parallel) {
        currentBatch.set(null);
      }
    }
  }

  /**
   * Returns the current thread's workspace if it is running a task of a parallel batch, or null.
   * Nested calls reuse it without synchronization.
   */
  private @Nullable Workspace findActiveWorkspace() {
    Thread thread = Thread.currentThread();
    if (thread instanceof WorkerThread worker && worker.belongsTo(this)) {
      return worker.workspace;
    }
    TaskBatch batch = currentBatch.get();
    return batch != null && batch.caller.equals(thread) ? batch.callerWorkspace : null;
  }

  /**
   * One step of a spin-wait: spins, yields or parks as {@code attemptCount} grows. Yielding lets
   * the JIT compiler threads run here instead of preempting a thread on the critical path.
   */
  @SuppressWarnings("ThreadPriorityCheck") // the yield affects only performance
  static void backOff(int attemptCount) {
    if (attemptCount < SPIN_COUNT) {
      Thread.onSpinWait();
    } else if (attemptCount < 5_000) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(50_000);
    }
  }

  private synchronized void wakeWorkers(int workerCount) {
    while (workers.size() < workerCount && !closed) {
      workers.add(startDaemon(new WorkerThread("ulmus-worker-" + (workers.size() + 1))));
    }
    for (int i = 0; i < Math.min(workerCount, workers.size()); i++) {
      LockSupport.unpark(workers.get(i));
    }
  }

  private static Thread startDaemon(Thread thread) {
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private final class WorkerThread extends Thread {
    private final Workspace workspace = new Workspace();

    WorkerThread(String name) {
      super(name);
    }

    boolean belongsTo(WorkerPool pool) {
      return WorkerPool.this.equals(pool);
    }

    @Override
    public void run() {
      runWorkerLoop(workspace);
    }
  }

  private void runWorkerLoop(Workspace workspace) {
    long idleSince = System.nanoTime();
    while (!closed) {
      TaskBatch batch = currentBatch.get();
      if (batch != null && batch.hasPendingTasks()) {
        batch.runPendingTasks(workspace);
        idleSince = System.nanoTime();
      } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
        backOff(SPIN_COUNT);
      } else {
        LockSupport.park(this);
        idleSince = System.nanoTime();
      }
    }
  }

  @Override
  public void close() {
    List<Thread> threads = new ArrayList<>();
    synchronized (this) {
      closed = true;
      threads.addAll(workers);
      threads.addAll(backgroundThreads);
    }
    threads.forEach(Thread::interrupt);
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException _) {
          interrupted = true;
        }
      }
    }
    freeWorkspaces.clear();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static final class TaskBatch {
    private final int taskCount;
    private final Task task;
    private final Thread caller = Thread.currentThread();
    private final Workspace callerWorkspace;
    private final AtomicInteger nextIndex = new AtomicInteger();
    private final AtomicInteger completedCount = new AtomicInteger();
    private volatile @Nullable Throwable failure;

    TaskBatch(int taskCount, Task task, Workspace callerWorkspace) {
      this.callerWorkspace = callerWorkspace;
      this.taskCount = taskCount;
      this.task = task;
    }

    boolean hasPendingTasks() {
      return nextIndex.get() < taskCount;
    }

    void runPendingTasks(Workspace workspace) {
      for (int index = nextIndex.getAndIncrement();
          index < taskCount;
          index = nextIndex.getAndIncrement()) {
        try {
          task.run(index, workspace);
        } catch (RuntimeException | Error e) {
          failure = e;
        }
        completedCount.incrementAndGet();
      }
    }

    void awaitCompletion() {
      for (int attemptCount = 0; completedCount.get() < taskCount; attemptCount++) {
        backOff(attemptCount);
      }
      if (failure instanceof RuntimeException exception) {
        throw exception;
      }
      if (failure instanceof Error error) {
        throw error;
      }
    }
  }
}
