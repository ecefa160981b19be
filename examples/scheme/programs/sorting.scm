; Bulk writes: a merge sort of boxed numbers, in old vectors that are shifted and refilled. The size
; is their length.
(import (scheme base) (scheme write) (scheme process-context))
(load "common/preamble.scm")

(define size (size-argument 500))

(define (merge! items start middle end)
  (let ((left (vector-copy items start middle)))
    (let loop ((i 0) (j middle) (to start))
      (cond ((= i (vector-length left)))
            ((= j end) (vector-copy! items to left i))
            ((< (car (vector-ref items j)) (car (vector-ref left i)))
             (vector-set! items to (vector-ref items j))
             (loop i (+ j 1) (+ to 1)))
            (else
             (vector-set! items to (vector-ref left i))
             (loop (+ i 1) j (+ to 1)))))))

(define (merge-sort! items start end)
  (when (> (- end start) 1)
    (let ((middle (quotient (+ start end) 2)))
      (merge-sort! items start middle)
      (merge-sort! items middle end)
      (merge! items start middle end))))

(define (random-items count)
  (do ((left count (- left 1))
       (items '() (cons (list (random-below 1000000) left) items)))
      ((= left 0) (list->vector items))))

(define (checksum items)
  (let ((sum 0))
    (vector-for-each (lambda (item) (set! sum (modulo (apply + (* 31 sum) item) 1000000007))) items)
    sum))

(define items (random-items size))
(define third (quotient size 3))

(do ((round 0 (+ round 1)))
    ((= round 8))
  (merge-sort! items 0 size)
  (show "round " round ": " (checksum items))
  (vector-copy! items 0 items third)
  (vector-copy! items (- size third) (random-items third))
  (vector-fill! items (list (random-below 1000000) round) 0 (quotient third 8)))

(show "doubled: " (checksum (vector-append items items)))
