; Keys that are hashed by identity, among garbage that makes them worth moving.
(define (make-key n)
  (case (modulo n 4)
    ((0) (list n))
    ((1) (vector n))
    ((2) (number->string n))
    (else (lambda () n))))

(define table (make-hash-table eq?))
(define keys (make-vector 1200))
(define litter (make-vector 1200))

(define (count-keys counts?)
  (do ((n 0 (+ n 1))
       (count 0 (if (counts? n (vector-ref keys n)) (+ count 1) count)))
      ((= n 1200) count)))

(define (found? n key) (eqv? n (hash-table-ref/default table key #f)))
(define (report name count) (for-each display (list name " " count "\n")))

(do ((n 0 (+ n 1))) ((= n 1200))
  (vector-set! keys n (make-key n))
  (vector-set! litter n (make-vector 20))
  (hash-table-set! table (vector-ref keys n) n))
(vector-fill! litter #f)
(gc)
(gc)

(report "found" (count-keys found?))
(report "strangers" (count-keys (lambda (n key) (hash-table-exists? table (make-key n)))))
(do ((n 0 (+ n 2))) ((= n 1200)) (hash-table-delete! table (vector-ref keys n)))
(gc)
(report "left" (count-keys found?))
