;; Threads, weak tables and guardians. A stale pointer may keep a few dead objects, so the output
;; says only whether most have gone.

(use-modules (ice-9 threads) (ice-9 weak-vector) (srfi srfi-1))

(define scale (string->number (getenv "SCALE")))
(define size 1000)

(define (show . things) (write things) (newline))
(define (keys) (map (lambda (i) (list i)) (iota size)))
(define (collect) (gc) (gc) (gc))

(define (work seed)
  (let ((table (make-hash-table)))
    (do ((i 0 (+ i 1))) ((= i (* 2000 scale)))
      (hash-set! table
                 (string->symbol (number->string (modulo (* i seed) 997)))
                 (list (expt seed (modulo i 90)) (make-string 20 #\x) (* i 1.5))))
    (hash-fold (lambda (key value sum) (+ sum (modulo (car value) 1009))) 0 table)))

(show 'threads
      (map join-thread (map (lambda (seed) (call-with-new-thread (lambda () (work seed))))
                            '(3 5 7 11))))

(define kept (keys))

(define (check-table name table add!)
  (for-each add! kept)
  (for-each add! (keys))
  (collect)
  (show name (<= size (hash-fold (lambda (key value n) (+ n 1)) 0 table) (* size 3/2))))

(let ((table (make-weak-key-hash-table)))
  (check-table 'weak-keys table (lambda (key) (hashq-set! table key (vector (car key)))))
  (show 'values (every (lambda (key) (equal? (hashq-ref table key) (vector (car key)))) kept)))

(let ((table (make-weak-value-hash-table)))
  (check-table 'weak-values table (lambda (value) (hashq-set! table (list 'key) value))))

(let ((weak (list->weak-vector (append kept (keys)))))
  (collect)
  (show 'weak-vector
        (<= size (count (lambda (i) (weak-vector-ref weak i)) (iota (* 2 size))) (* size 3/2))))

(let ((guardian (make-guardian)))
  (for-each guardian kept)
  (for-each (lambda (i) (guardian (vector i (number->string i)))) (iota size))
  (collect)
  (let ((dead (unfold not identity (lambda (_) (guardian)) (guardian))))
    (show 'guardian
          (> (length dead) (/ size 2))
          (every (lambda (v) (equal? (number->string (vector-ref v 0)) (vector-ref v 1))) dead))))

(show 'continuations
      (fold + 0 (map (lambda (i) (call/cc (lambda (k) (k (length (iota i)))))) (iota 200))))
