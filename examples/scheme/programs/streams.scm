; Lazy streams: closures, promises and boxed reals, with old promises given new values. The size is
; the length of the streams.
(import (scheme base) (scheme lazy) (scheme write) (scheme process-context))
(load "common/preamble.scm")

(define size (size-argument 4000))

(define-syntax stream-cons
  (syntax-rules ()
    ((_ first rest) (cons first (delay rest)))))

(define (stream-rest stream) (force (cdr stream)))

(define (stream-ref stream index)
  (if (= index 0) (car stream) (stream-ref (stream-rest stream) (- index 1))))

(define (stream-map f stream)
  (stream-cons (f (car stream)) (stream-map f (stream-rest stream))))

(define (stream-filter keep? stream)
  (if (keep? (car stream))
      (stream-cons (car stream) (stream-filter keep? (stream-rest stream)))
      (stream-filter keep? (stream-rest stream))))

(define (count-from n) (stream-cons n (count-from (+ n 1))))

(define (running-sums sum stream)
  (stream-cons sum (running-sums (+ sum (car stream)) (stream-rest stream))))

(define (prime? n)
  (let try ((divisors primes))
    (let ((divisor (car divisors)))
      (or (> (* divisor divisor) n)
          (and (not (= 0 (remainder n divisor))) (try (stream-rest divisors)))))))

(define primes (stream-cons 2 (stream-filter prime? (count-from 3))))

(define pi-terms
  (stream-map (lambda (n) (/ (if (even? n) 4.0 -4.0) (+ n n 1))) (count-from 0)))

(show "prime: " (stream-ref primes (quotient size 8)))
(show "pi: " (stream-ref (running-sums 0.0 pi-terms) size))
(show "pi again: " (stream-ref (running-sums 0.0 pi-terms) (* 2 size)))
