/* An object is its address. Its first word has, from the lowest bit up: its type (12 bits), the
   thread that it stands for (5), its monitor's holder (5), and how often that has taken it. Threads
   count from 1 there. An array's second word is its length. Constants lie outside the state. */
#define LEAST (-2147483647 - 1)
#define WORD(o, k) ((o) < FIXED -> heap[(o) + k] : constant[(o) - FIXED + k] - BIAS)
#define TYPE(o) (WORD(o, 0) & 4095)
#define AMONG(o, first, last) (TYPE(o) >= first && TYPE(o) <= last)
#define SEAT(o) ((o) < FIXED -> (o) : (constant[(o) - FIXED] - BIAS) >> 12)
#define THREAD(o) ((o) < FIXED -> heap[o] >> 12 & 31 : 0)
#define HOLDER(o) (heap[SEAT(o)] >> 17 & 31)
#define HOLDS(o) (heap[SEAT(o)] >> 22)
#define IS_TAKEN(o, t) (HOLDER(o) != 0 && HOLDER(o) != t + 1)
#define BIT(thread) (1 << (thread) >> 1)
#define HAS_ENDED(o) (THREAD(o) != 0 && (living & BIT(THREAD(o))) == 0)
#define ARG(t, k) argument[(t) * ARGUMENTS + k]

#if CALLS > 1
/* A recursive call of a procedure that is apart runs in the next of its thread's processes. The channel
   hands over whom it is for, the procedure or its result, what is thrown, and the points passed. */
chan handed = [1] of { byte, int, int, int };
#define SELF (_pid % THREADS)
#define MAY_MOVE !over && len(handed) == 0
#define HAND(to, value) handed!to, value, thrown, passed; thrown = 0; passed = 0
#define TAKE handed?eval(_pid), returned, thrown, passed
#define CALL(procedure) \
  if :: _pid + THREADS >= CALLS * THREADS -> goto stack_full :: else fi; \
  HAND(_pid + THREADS, procedure); TAKE
#define REPLY(value) HAND(_pid - THREADS, (thrown == 0 -> value : 0)); goto idle
#else
#define SELF _pid
#define MAY_MOVE !over
#endif

/* How far a procedure that runs once has got. RUNNING has its thread added. */
#define DONE 1
#define FAILED 2
#define RUNNING 3

int heap[FIRST_WORD + FIRST_WORDS + (THREADS - 1) * OTHER_WORDS];
int used[THREADS], handle[THREADS];
byte started = 1, root[THREADS];
int living = 1, daemons;
/* What each thread stands at during a pause, and the values that its guard or its mark needs. */
short stand[THREADS];
int argument[THREADS * ARGUMENTS];
/* The monitor that each thread has let go of to wait, and how often it had taken it. */
int awaited[THREADS];
short depth_of[THREADS];
byte enlisted[THREADS];
bool over, dropped;

/* These, and all locals, mean nothing between atomic blocks. */
hidden int passed, returned, thrown, made, each, waiters, check_back, stalled, blocked_by[THREADS];

/* What a trail prints is enough to run the same steps in the BIR model. */
#define TURN printf("@turn %d %d\n", SELF, passed)
#define NEAR printf("@near %d\n", SELF)
#define CHOSE(value) printf("@choice %d %d\n", SELF, value)
#define FAIL(property) printf("@fail %d %d\n", SELF, property); assert(false)
#define HALT printf("@end %d\n", SELF); over = 1; goto stopped
#define ASSUME(test) if :: test :: else -> goto abandon fi
#ifdef LENIENT
#define DOUBT(hole) skip
#define LEAVE(hole) goto abandon
#define FULL(what) goto abandon
#else
#define DOUBT(hole) printf("@hole %d %d\n", SELF, hole); assert(false)
#define LEAVE(hole) DOUBT(hole); goto abandon
#define FULL(what) printf("@full %d %d\n", SELF, what); assert(false); goto abandon
#endif

#define ROOM(count) if :: sp + count > STACK -> goto stack_full :: else fi
#define SAVE(x) stack[sp] = x; sp++
#define RESTORE(x) sp--; x = stack[sp]; stack[sp] = 0

/* Each thread allocates in a part of its own, so that addresses do not depend on the schedule. */
#define LEFT ((SELF == 0 -> FIRST_WORDS : OTHER_WORDS) - used[SELF])
#define NEW(type, size) \
  if :: size > LEFT -> goto heap_full :: else fi; \
  made = FIRST_WORD + (SELF == 0 -> 0 : FIRST_WORDS + (SELF - 1) * OTHER_WORDS) + used[SELF]; \
  used[SELF] = used[SELF] + size; heap[made] = type
#define NEW_ARRAY(type, length) NEW(type, (length > FIXED -> FIXED : 2 + length)); heap[made + 1] = length

#define CHOOSE(low, high) made = low; do :: break :: made < high -> made++ od; CHOSE(made)

#define SET_MONITOR(o, holder, holds) \
  heap[SEAT(o)] = heap[SEAT(o)] & 131071 | (holder) << 17 | (holds) << 22
#define LOCK(o) SET_MONITOR(o, SELF + 1, HOLDS(o) + 1)
#define UNLOCK(o) SET_MONITOR(o, (HOLDS(o) > 1 -> SELF + 1 : 0), HOLDS(o) - 1)
#define ENLIST(o) awaited[SELF] = o; depth_of[SELF] = HOLDS(o); enlisted[SELF] = 1; SET_MONITOR(o, 0, 0)
#define RELOCK SET_MONITOR(awaited[SELF], SELF + 1, depth_of[SELF]); awaited[SELF] = 0; depth_of[SELF] = 0
#define IS_WAITER(t, o) (enlisted[t] && awaited[t] == o)
#define NOTIFY_EVERY(o) EACH_THREAD(WAKE, o) skip
#define WAKE(t, o) enlisted[t] = enlisted[t] && awaited[t] != o;
#define COUNT(t, o) waiters = waiters + IS_WAITER(t, o);
#define PICK(t, o) :: IS_WAITER(t, o) -> each = t
#define NOTIFY_ONE(o) \
  waiters = 0; EACH_THREAD(COUNT, o) if EACH_THREAD(PICK, o) :: else -> each = SELF fi; \
  enlisted[each] = 0; if :: waiters > 1 -> CHOSE(each) :: else fi

#define CLAIM(o, t) handle[t] = o; heap[o] = heap[o] | (t + 1) << 12
#define SPAWN(procedure, o, is_daemon) \
  if :: started == THREADS -> goto threads_full :: else fi; \
  CLAIM(o, started); root[started] = procedure; living = living | 1 << started; \
  daemons = daemons | (is_daemon != 0) << started; started++
